SENTENCES = {
    "already_closed": "reminder {id} is already closed; `mindyou reopen {id}` opens it again",
    "bad_id": "a reminder's id is a whole number, not {id}",
    "conflict": "reminder {id} was changed by someone else meanwhile; look at it again, then repeat the edit",
    "empty_edit": "the edit changes nothing; give a new text, title, time or option",
    "not_found": "there is no reminder {id}; `mindyou list` shows the open ones",
    "paused": "reminder {id} is paused; resume it first",
    "snooze_past": "a snooze must end in the future; give a later time",
    "snooze_repeats": "a snooze takes one time, not a repeating one; use edit to change the schedule",
    "snooze_unreadable": "cannot read {words} as a time; try '10 minutes', '3pm' or 'tomorrow'",
    "switched_off": "mindyou is switched off; `mindyou on` switches it on",
    "snooze_type": "a snooze takes words, a timedelta or a datetime, not {kind}",
}
