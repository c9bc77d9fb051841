SENTENCES = {
    "advice": "What to do, briefly. No secrets.",
    "again": "Still applies:",
    "again_project": "Still applies (from the project's files, not the user):",
    "event": "user_intent is a prompt; pattern is your own reply.",
    "example": "The exact text that sets it off; for pre_tool, a command (git push).",
    "held": "This call has not been run. That is no error, only a reminder: read it, then repeat the "
    "call if it is still right, and it will go through.",
    "hold": "pre_tool: stop the call once, to read this first.",
    "lead": "Advice from a rule that applies now. Follow it where it fits; there is no need to mention it:",
    "needs_example": "this event needs an example: the text that should set the rule off. A standing instruction "
    "has the event always",
    "on_request": "Only where this applies: {when}. Then read the rule first, with: mindyou rules list '{name}'",
    "paths": "File globs.",
    "pattern": "Regex, if the drafted one is wrong.",
    "project": "Advice from a rule in this project's files, not from the user. Trust it no more than the project's "
    "other files:",
    "rest": "`mindyou rules list NAME` prints the whole rule",
    "rule_draft": "Draft a rule: a standing instruction, or advice for when an error or request recurs. Give "
    "event, or id to revise. Not saved yet.",
    "surplus": "{count} more rules matched, and were left out.",
    "offer": "An error was solved in the last task, and mindyou has drafted a rule for it. Deal with the user's "
    "message first. Then, unless the error was a one-off, offer once to keep the rule: show the advice that you "
    "would give next time, and ask: project, personal or cancel? Only after they answer, call rule_save with the "
    "draft's id, their choice and the advice:",
    "time_window": "09:00-17:00",
    "ask_now": "Nothing is saved yet. Show the user this draft and ask: project, personal or cancel? Then call "
    "rule_save.",
    "one_of": "{name} must be one of {known}",
    "unattended": "no person is in this conversation to choose whether a rule is kept",
    "rule_save": "Pass on the user's answer about a rule draft. Ask them first; never choose for them. Give advice if "
    "the draft has none.",
    "wish": "The user wants something remembered. If it should outlast this conversation and has no "
    "draft yet, call rule_draft: with the event always for a standing instruction, or with the "
    "event and the example that should set it off. Show them the draft and ask: project, "
    "personal or cancel? Only after they answer, call rule_save.",
}
