SENTENCES = {
    "kept_undated": "已保存，但没有设定时间：{cause}。",
    "masked": "内容里疑似密码或密钥的部分已被遮盖。",
    "max_wakes": "每次唤醒都会调用模型；连续唤醒 {limit} 次仍无人输入时，会暂停到你下次输入。",
    "no_worker": "worker 没有在运行，推送可能会迟到。请启动 `mindyou worker`，或运行 `mindyou service install`。",
    "nothing_running": "现在没有能准时送达它的程序在运行，它只能在你下次输入时出现。请保持智能体开着，"
    "或配好渠道并运行 `mindyou worker`。",
    "switched_off": "mindyou 已关闭，运行 `mindyou on` 之后才会提醒。",
    "time_unread": "没能把“{words}”读成一个时间。",
    "undated": "它没有时间，会在至少一小时后的另一次对话里提起。",
    "worker_only": "没有可唤醒的智能体，也没有配置渠道：到时 worker 会显示它，并在你下次输入时提起。",
    "snooze_ended": "它原先被推迟了，改时间后推迟随之取消。",
    "still_snoozed": "日程没有变，所以它仍在推迟中；可用 `mindyou reopen {id}` 取消推迟。",
}
