SENTENCES = {
    "holds": "{path} 里的 crossSessionInbound 会暂扣外来消息，提醒可能要等你批准或下次输入时才出现",
    "hooks_disabled": "{path} 设置了 disableAllHooks，因此不会自动记录，提醒也只能随工具结果出现；请去掉这项设置",
    "refuses": "{path} 把 crossSessionInbound 设为 refuse，因此 mindyou 不会唤醒 Claude Code："
    "提醒会在你下次输入时出现，或通过推送送达",
    "restart": "重新启动 Claude Code 即可使用。第一次调用 mindyou 的工具前，它会征求你的同意。",
    "rewake": "有提醒到期了",
    "stale_wake": "mindyou：这条提醒已经处理过了。",
    "status_line": "想在状态栏看到下一条提醒，可把 statusLine 的命令设为：{command}",
}
