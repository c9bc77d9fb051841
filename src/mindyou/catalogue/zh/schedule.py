SENTENCES = {
    # Refusals.
    "bad_zone": "{value} 不是时区；请用 UTC，或 Asia/Shanghai 这样的“地区/城市”名称",
    "naive": "{value} 没有时区；请传入带 tzinfo 的 datetime",
    "bad_clock": "{value} 不是有效的时刻；请写成 9:00 或 21:30:15 这样",
    "bad_strict_clock": "{value} 不是有效的时刻；请按 HH:mm:ss 填写，如 09:00:00，最多 3 位小数",
    "bad_date": "{value} 不是有效的日期；请按 YYYY-MM-DD 填写，如 2027-01-04",
    "bad_instant": (
        "{value} 不是 RFC 3339 时间；请写成 2027-01-04T09:00:00+08:00 这样，"
        "带上秒（最多 {digits} 位小数）和时区偏移或 Z"
    ),
    "bad_weekdays": "{value} 不是有效的星期列表；请用 1（周一）到 7（周日）的数字，不要重复",
    "bad_count": "{value} 不是有效的次数；请填 1 到 {limit} 的整数",
    "bad_on_gap": "on_gap 不能是 {value}；请用 skip 或 shift",
    "bad_delay": "{value} 不是有效的延时；请填不小于 1 的整数秒",
    "bad_interval": "{value} 不是有效的间隔；请填整数秒",
    "too_often": "每 {value} 秒一次太频繁；间隔至少要 {limit} 秒",
    "bad_lunar": "农历没有 {month} 月 {day} 日；月份为 1 到 12，日期为 1 到 30，或用 -1 表示最后一天",
    "bad_solar_term": "{value} 不是二十四节气之一；请填清明、冬至这样的名称",
    "bad_cron": "{value} 不是 cron 表达式；请写五个字段（分 时 日 月 星期），首尾不留空格，如 '0 9 * * 1-5'",
    "bad_cron_field": (
        "cron 的“{name}”字段不能是 {value}；请用 {low} 到 {high} 的数字，写成 *、n、a-b、*/k 或 a-b/k，多项用逗号分隔"
    ),
    "cron_minute": "分",
    "cron_hour": "时",
    "cron_day": "日",
    "cron_month": "月",
    "cron_weekday": "星期",
    "cron_never": "{value} 永远不会触发，因为所选月份都没有这一天；请修改日期或月份",
    "bad_rrule": (
        "{value} 不是重复规则；请写一行 RRULE，如 FREQ=WEEKLY;BYDAY=MO;BYHOUR=9，"
        "最多再加一行 DTSTART（不支持 EXDATE 和 RDATE）"
    ),
    "bad_rrule_part": "重复规则中的 {value} 无法识别、重复出现或超出范围；请改正或删除",
    "bad_rrule_time": "{name} 不能是 {value}；请写成 20270104T090000 这样，UTC 时间在末尾加 Z",
    "rrule_mismatch": "{name} 不能和 FREQ={frequency} 一起用；请删除它或修改 FREQ",
    "rrule_count_and_until": "重复规则不能同时有 COUNT 和 UNTIL；请只保留一个",
    "rrule_too_often": "两次提醒至少要隔 {limit} 秒；请用 FREQ=MINUTELY 或更低的频率，BYSECOND 最多一个值",
    "limit_on_one_shot": "一次性提醒不能设次数或截止时间；请去掉，或改成重复提醒",
    "in_gap": "{zone} 没有 {time} 这个时间，调表时被跳过了；请换个时间，或把 on_gap 设为 shift，在调表后立即提醒",
    "in_the_past": "{time} 已经过去了（现在是 {now}，{zone}）；请选一个之后的时间",
    "nothing_left": "这个安排到 {time} 结束，已经没有可提醒的时间（现在是 {now}，{zone}）；请把结束时间推后",
    "never": "这个安排在今后 {years} 年内都不会触发；请检查其中的日期和时刻能否同时成立",
    "out_of_range": "这个时间超出了公元 1 年到 9999 年的范围；请选一个近一些的时间",
}
