SENTENCES = {
    "after_done": "Repeat after each done: '7d'.",
    "ahead": "Warn before when: '3d'.",
    "at": "RFC 3339.",
    "bad_action": "action must be one of {actions}",
    "bad_id": "id must be given exactly as a tool returned it",
    "bad_offset": "offset must be a whole number, 0 or more",
    "bad_selector": "{name} must be an object with exactly these keys: {keys}",
    "bad_type": "{name} must be of the JSON type {kind}",
    "daily": "HH:mm:ss, IANA zone.",
    "empty_update": "give a new title, prompt or time as well as the id",
    "event_never_seen": "mindyou's hooks do not run in this conversation, so it cannot see that event and the trigger "
    "will never fire. Use a time or a signal instead.",
    "event_seen_elsewhere": "mindyou's hooks do not run in this conversation, so it cannot see that event here. The "
    "trigger fires only in an agent that has them; `mindyou install` lists those.",
    "every_seconds": "60 or more.",
    "exceptions": "In words: 'weekends'.",
    "foreign": "reminder {id} is bound to another conversation; it can be edited only there, or with "
    "`mindyou edit {id}`",
    "internal_error": "mindyou failed, and the call may not have taken effect; `mindyou doctor` shows why",
    "nag_seconds": "Repeat until done.",
    "new_when": "To edit, give the day or repeat too.",
    "not_stranded": "reminder {id} is not waiting in a closed conversation, so there is nothing to move",
    "on": "An event: command:commit, path:a.py, project:X, topic:X, signal:X, turn_end.",
    "prompt": "Self-contained.",
    "reminder_add": "For the USER'S errands and to-dos: it comes up in any conversation, or on their phone. Skip "
    "what mindyou says is stored.",
    "reminder_list": "List the user's reminders, soonest first.",
    "reminder_update": "Act on any reminder. done and skip affect one occurrence; cancel ends it; snooze takes "
    "when; edit changes what is given; reopen undoes; move brings it from a closed conversation.",
    "schedule_create": "For YOUR OWN follow-up work: prompt comes back as a new turn in this conversation. Give one "
    "time argument, best when, or on. Tell the user the result's localTime and warnings.",
    "store_unavailable": "mindyou cannot use its database right now, and the call may not have taken effect. "
    "Tell the user, and try again later; `mindyou doctor` shows why",
    "needless_argument": "the action {action} takes no {name}; nothing was changed",
    "no_reminder": "there is no reminder with that id; reminder_list shows those there are",
    "not_an_object": "the arguments must be a JSON object",
    "not_text": "{name} must be a string",
    "one_selector": "give exactly one of {names}",
    "paused": "The user has paused it, so it will not fire.",
    "schedule_delete": "Delete something scheduled in this conversation.",
    "schedule_list": "List what is scheduled in this conversation. For all of the user's reminders, use reminder_list.",
    "schedule_update": "Change the title, prompt or time of something scheduled in this conversation. Arguments "
    "are as in schedule_create, with at most one time selector.",
    "snooze_needs_when": "snooze needs when, such as '10 minutes', '3pm' or 'tomorrow'",
    "starts_no_turn": "A date with no clock time starts no turn: it comes with the user's next prompt here. To be "
    "woken, give it a clock time with schedule_update.",
    "sub_agent": "a sub-agent cannot use this tool; say what is needed in your result, so that the main "
    "conversation can",
    "todo": "Stays until done.",
    "unattended": "no person is in this conversation, so the user's reminders are closed to it; use the "
    "schedule tools, or run it with MINDYOU_ATTENDED=1",
    "unknown_argument": "there is no argument {name}; this tool takes: {known}",
    "unknown_tool": "mindyou has no tool named {name}",
    "weekly": "1 is Monday.",
    "when": "In words: 'in 20 minutes', '每周一九点'.",
}
