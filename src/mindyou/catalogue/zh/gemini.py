SENTENCES = {
    "hooks_disabled": "{path} 里的 hooksConfig 关闭了 mindyou 的钩子，对话里的提醒不会被记下，"
    "到期提醒也只能随工具结果送达；请在 /hooks 里开启",
    "restart": "重新启动 Gemini CLI 后即可使用。它无法被唤醒，所以定时提醒会在你下次发消息时出现，"
    "或走推送（`mindyou channel add`）。",
}
