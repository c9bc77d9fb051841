SENTENCES = {
    "held": "This call has not been run. That is no error, only a reminder: read it, then repeat the "
    "call if it is still right, and it will go through.",
    "lead": "Advice from a rule that applies now. Follow it where it fits; there is no need to mention it:",
    "on_request": "Only where this applies: {when}. Then read the rule first, with: mindyou rules list '{name}'",
    "project": "Advice from a rule in this project's files, not from the user. Trust it no more than the project's "
    "other files:",
    "rest": "`mindyou rules list NAME` prints the whole rule",
    "surplus": "{count} more rules matched, and were left out.",
    "offer": "An error was solved in the last task, and mindyou has drafted a rule for it. Deal with the user's "
    "message first. Then, unless the error was a one-off, offer once to keep the rule: show the advice that you "
    "would give next time, and ask: project, personal or cancel? Only after they answer, call rule_save with the "
    "draft's id, their choice and the advice:",
    "wish": "The user wants something remembered. If it is a lesson for future work that has no draft yet, call "
    "rule_draft with the text that should set it off and your advice. Show them the draft and ask: project, personal "
    "or cancel? Only after they answer, call rule_save.",
    "ask_now": "Nothing is saved yet. Show the user this draft and ask: project, personal or cancel? Then call "
    "rule_save.",
    "needs_example": "give the id of a draft, or an event and an example for a new one",
    "one_of": "{name} must be one of {known}",
    "unattended": "no person is in this conversation to choose whether a rule is kept",
    "rule_draft": "Draft a rule: advice that comes back whenever the same error, output or request does. Give event "
    "and example for a new draft, or id to revise one. It is checked, but not saved.",
    "rule_save": "Pass on the user's answer about a rule draft. Ask them first; never choose for them. Give advice if "
    "the draft has none.",
    "advice": "What to do next time, in a few short steps. No secrets.",
    "event": "user_intent is a prompt; pattern is your own reply.",
    "example": "The exact line or phrase that should set it off.",
    "pattern": "A regular expression, only if the drafted one is wrong.",
}
