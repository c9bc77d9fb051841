SENTENCES = {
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
}
