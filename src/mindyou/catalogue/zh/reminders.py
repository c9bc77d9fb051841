SENTENCES = {
    # Refusals of a reminder's fields.
    "bad_name": "{name} 须为 1 到 {limit} 个可显示的字符",
    "bad_owner": "owner 须为 1 到 {limit} 个可显示的字符，且不能是 *",
    "bad_seconds": "{name} 须为整数秒，最少 {least} 秒，最多 100 年",
    "blank_text": "提醒内容不能为空",
    "blank_title": "标题不能为空",
    "long_text": "内容超过了 {limit} 个字符的上限",
    "long_title": "标题超过了 {limit} 个字符的上限",
    "naive_clock": "clock 必须返回带时区的时间，例如 datetime.now(UTC)",
    "no_channel": "没有名为 {name} 的渠道；可用 `mindyou channel list` 查看",
    "not_text": "{name} 须为字符串，而不是 {kind}",
    "too_many_reminders": "未完成的提醒已达 {limit} 条的上限，请先完成或删除一些",
    # Refusals of its timing.
    "bad_on_gap": "on_gap 只能是 skip 或 shift",
    "bound_needs_time": "绑定到对话的提醒需要一个时间，但内容里没有读到",
    "in_gap": "{zone} 因夏令时跳过了 {words}；请换一个时间，或把 on_gap 设为 shift",
    "rrule_zone": "要给这个日程换时区，请连同时区重新给出时间或规则",
    "several": "时间只能用一种方式指定，现在有多种（{names}）",
    "unreadable": "读不懂 {words} 是什么时间；可以试试“明天上午九点”“半小时后”或“每周一九点”",
    "weekdays_alone": "weekdays 需要和 daily 的时刻一起给出",
    # Refusals of an action.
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
    # Receipts.
    "receipt_kept_undated": "已保存，但没有设定时间：{cause}。",
    "receipt_masked": "内容里疑似密码或密钥的部分已被遮盖。",
    "receipt_max_wakes": "每次唤醒都会调用模型；连续唤醒 {limit} 次仍无人输入时，会暂停到你下次输入。",
    "receipt_no_worker": (
        "worker 没有在运行，推送可能会迟到。请启动 `mindyou worker`，或运行 `mindyou service install`。"
    ),
    "receipt_nothing_running": "现在没有能准时送达它的程序在运行，它只能在你下次输入时出现。请保持智能体开着，"
    "或配好渠道并运行 `mindyou worker`。",
    "receipt_switched_off": "mindyou 已关闭，运行 `mindyou on` 之后才会提醒。",
    "receipt_time_unread": "没能把“{words}”读成一个时间。",
    "receipt_undated": "它没有时间，会在至少一小时后的另一次对话里提起。",
    "receipt_worker_only": "没有可唤醒的智能体，也没有配置渠道：到时 worker 会显示它，并在你下次输入时提起。",
    "receipt_snooze_ended": "它原先被推迟了，改时间后推迟随之取消。",
    "receipt_still_snoozed": "日程没有变，所以它仍在推迟中；可用 `mindyou reopen {id}` 取消推迟。",
}
