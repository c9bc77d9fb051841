SENTENCES = {
    "hooks_disabled": "hooksConfig in {path} switches mindyou's hooks off, so nothing is captured and reminders come "
    "only with a tool's result; switch them on in /hooks",
    "restart": "Start Gemini CLI again to use it. It cannot be woken, so timed reminders come at your next prompt, "
    "or by push (`mindyou channel add`).",
}
