SENTENCES = {
    "hooks_disabled": "{path} 关闭了 Codex 的钩子，对话里的提醒不会被记下，到期提醒也只能随工具结果送达；"
    "请删掉 [features] 下的 `hooks = false`",
    "never_wakes": "mindyou 无法得知你是否已退出 Codex，所以不会唤醒它：提醒会在你下次发消息时出现，或走推送。"
    "需要唤醒的话，请在 {path} 里设置 {key} = 0",
    "queue_failed": "`codex queue` 没有接收这次唤醒（{cause}），稍后会重试",
    "queue_silent": "`codex queue` 在 {seconds} 秒内没有回应，稍后会重试唤醒",
    "trust": "请重新启动 Codex，并在它询问时（或在 /hooks 里）信任 mindyou 的钩子。信任之前钩子不会运行。",
    "unloads": "已添加 {key} = 0：退出后对话立即结束，不会再被唤醒。",
    "untrusted": "Codex 只运行你信任过的钩子；请启动 Codex，在 /hooks 里确认 mindyou 的钩子",
}
