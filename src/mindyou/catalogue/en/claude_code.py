SENTENCES = {
    "holds": "crossSessionInbound in {path} holds inbound messages, so a reminder may wait for your "
    "approval or your next prompt",
    "hooks_disabled": "{path} sets disableAllHooks, so nothing is captured and reminders come only with a "
    "tool's result; remove that setting",
    "refuses": "{path} sets crossSessionInbound to refuse, so mindyou never wakes Claude Code: "
    "reminders come at your next prompt, or by push",
    "restart": "Start Claude Code again to use it. It asks before it first runs a mindyou tool.",
    "rewake": "A reminder is due",
    "stale_wake": "mindyou: that reminder is already dealt with.",
    "status_line": "To see the next reminder in its status line, set statusLine's command to: {command}",
}
