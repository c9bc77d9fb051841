SENTENCES = {
    "hooks_disabled": "{path} switches Codex's hooks off, so nothing is captured and reminders come only with a "
    "tool's result; remove `hooks = false` under [features]",
    "never_wakes": "mindyou cannot tell when you have quit Codex, so it never wakes it: reminders come at your next "
    "prompt, or by push. To have wakes, set {key} = 0 in {path}",
    "queue_failed": "`codex queue` did not take the wake ({cause}); it is tried again",
    "queue_silent": "`codex queue` did not answer in {seconds} s; the wake is tried again",
    "trust": "Start Codex again, and trust mindyou's hooks when it asks (or in /hooks). Until then they do not run.",
    "unloads": "{key} = 0 was added, so that a conversation ends when you quit and is never woken afterwards.",
    "untrusted": "Codex runs no hook until you trust it; start Codex and review mindyou's hooks in /hooks",
}
