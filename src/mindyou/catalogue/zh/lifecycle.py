SENTENCES = {
    "already_closed": "{id} 号提醒已经结束；可用 `mindyou reopen {id}` 重新打开",
    "bad_id": "提醒的编号须为整数，而不是 {id}",
    "conflict": "{id} 号提醒刚被别处修改过；请先查看最新内容，再重新修改",
    "empty_edit": "没有要修改的内容；请给出新的内容、标题、时间或选项",
    "not_found": "没有 {id} 号提醒；可用 `mindyou list` 查看未完成的提醒",
    "paused": "{id} 号提醒已暂停，请先恢复",
    "snooze_past": "推迟到的时间必须在将来，请给一个更晚的时间",
    "snooze_repeats": "推迟只能给一个时间，不能是重复的；要改日程请用 edit",
    "snooze_unreadable": "读不懂 {words} 是什么时间；可以试试“十分钟”“下午三点”或“明天”",
    "switched_off": "mindyou 已关闭；可用 `mindyou on` 开启",
    "snooze_type": "推迟的时间须为文字、timedelta 或 datetime，而不是 {kind}",
}
