SENTENCES = {
    "bad_on_gap": "on_gap 只能是 skip 或 shift",
    "bound_needs_time": "绑定到对话的提醒需要一个时间，但内容里没有读到",
    "in_gap": "{zone} 因夏令时跳过了 {words}；请换一个时间，或把 on_gap 设为 shift",
    "rrule_zone": "要给这个日程换时区，请连同时区重新给出时间或规则",
    "several": "时间只能用一种方式指定，现在有多种（{names}）",
    "unreadable": "读不懂 {words} 是什么时间；可以试试“明天上午九点”“半小时后”或“每周一九点”",
    "weekdays_alone": "weekdays 需要和 daily 的时刻一起给出",
}
