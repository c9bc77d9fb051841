SENTENCES = {
    "after_done": "Repeat this long after each completion: '7d'.",
    "ahead": "Also warn this long before when: '30m', '3d'.",
    "after_seconds": "Once, after this many whole seconds.",
    "at": "Once: RFC 3339 with an offset, or date YYYY-MM-DD, time HH:mm:ss and an IANA time_zone.",
    "bad_action": "action must be one of {actions}",
    "bad_id": "id must be given exactly as a tool returned it",
    "bad_offset": "offset must be a whole number, 0 or more",
    "bad_selector": "{name} must be an object with exactly these keys: {keys}",
    "bad_type": "{name} must be of the JSON type {kind}",
    "channels": "Names of the user's push channels.",
    "cron": "A five-field expression, with numbers only.",
    "daily": "time is HH:mm:ss; time_zone is an IANA name.",
    "empty_update": "give a new title, prompt or time as well as the id",
    "every_seconds": "Repeat at this interval, 60 or more.",
    "exceptions": "What a repeat leaves out, in words: 'weekends', '节假日'.",
    "foreign": "reminder {id} is bound to another conversation; it can be edited only there, or with "
    "`mindyou edit {id}`",
    "internal_error": "mindyou failed, and the call may not have taken effect; `mindyou doctor` shows why",
    "not_stranded": "reminder {id} is not waiting in a closed conversation, so there is nothing to move",
    "on": "An event instead of a time: command:commit, path:auth.py, project:NAME, topic:WORDS, "
    "signal:NAME or turn_end.",
    "store_unavailable": "mindyou cannot use its database right now, and the call may not have taken effect. "
    "Tell the user, and try again later; `mindyou doctor` shows why",
    "nag_seconds": "Once due, repeat at this interval until it is done.",
    "needless_argument": "the action {action} takes no {name}; nothing was changed",
    "no_reminder": "there is no reminder with that id; reminder_list shows those there are",
    "not_an_object": "the arguments must be a JSON object",
    "not_text": "{name} must be a string",
    "one_selector": "give exactly one of {names}",
    "paused": "The user has paused it, so it will not fire.",
    "prompt": "What you will be told when it is due. Make it self-contained.",
    "reminder_add": "Add a reminder or to-do for the user. It comes up in whichever conversation they are "
    "in, and can be pushed to their phone. Do not add what mindyou says is already stored.",
    "reminder_list": "List the user's reminders and to-dos from every conversation, soonest first, 25 at a "
    "time. search keeps those that hold all its words.",
    "reminder_update": "Act on one of the user's reminders or to-dos. done closes only the current occurrence "
    "of one that repeats; cancel ends it; delete also erases its history. snooze takes when; skip leaves out "
    "the next occurrence, or those that when names; edit takes what is to change. move brings one here from a "
    "closed conversation.",
    "rrule": "An RFC 5545 rule, with or without a DTSTART line.",
    "schedule_create": "Schedule a prompt to come back as a new turn in this conversation, once or repeatedly. "
    "Use it for follow-up work, and for reminders that belong here. Give exactly one of when, after_seconds, at, "
    "every_seconds, daily, weekly, cron, rrule; prefer when to doing clock arithmetic. Tell the user the "
    "result's localTime and any warnings.",
    "schedule_delete": "Delete something scheduled in this conversation.",
    "schedule_list": "List what is scheduled in this conversation. For all of the user's reminders, use reminder_list.",
    "schedule_update": "Change the title, prompt or time of something scheduled in this conversation. Arguments "
    "are as in schedule_create, with at most one time selector.",
    "sub_agent": "a sub-agent cannot use this tool; say what is needed in your result, so that the main "
    "conversation can",
    "title": "A short name, at most 120 characters.",
    "todo": "Keep it open, and in every digest, until it is done.",
    "unattended": "no person is in this conversation, so the user's reminders are closed to it; use the "
    "schedule tools, or run it with MINDYOU_ATTENDED=1",
    "unknown_argument": "there is no argument {name}; this tool takes: {known}",
    "unknown_tool": "mindyou has no tool named {name}",
    "weekly": "Like daily; weekdays run from 1 (Monday) to 7.",
    "when": "The user's own words: 'in 20 minutes', 'every Monday at 9', '明天下午三点'.",
}
