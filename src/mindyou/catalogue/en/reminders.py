SENTENCES = {
    # Refusals of a reminder's fields.
    "bad_name": "{name} must be 1 to {limit} printable characters",
    "bad_owner": "an owner must be 1 to {limit} printable characters, and not *",
    "bad_seconds": "{name} must be a whole number of seconds, from {least} up to 100 years",
    "bad_ticket": "this cannot be undone here",
    "blank_text": "a reminder needs some text",
    "blank_title": "the title cannot be blank",
    "long_text": "the text is longer than the limit of {limit} characters",
    "long_title": "the title is longer than the limit of {limit} characters",
    "naive_clock": "the clock must return an aware datetime, such as datetime.now(UTC)",
    "no_channel": "there is no channel named {name}; `mindyou channel list` shows those there are",
    "not_text": "{name} must be a string, not {kind}",
    "other_channels": "there is no channel named {name}; the channels are: {known}",
    "too_late_to_undo": "“{title}” has changed since, so nothing was undone",
    "too_many_reminders": "the limit of {limit} open reminders is reached; close or delete some first",
    # Refusals of its timing.
    "bad_on_gap": "on_gap must be skip or shift",
    "bound_needs_time": "a reminder bound to a conversation needs a time, and none was found in the text",
    "in_gap": "{words} does not exist in {zone}, because the clocks go forward then; choose another "
    "time, or set on_gap to shift",
    "rrule_zone": "to move this schedule to another zone, give its time or rule again with the zone",
    "several": "give one way of saying when, not several ({names})",
    "unreadable": "cannot read {words} as a time; try words such as 'tomorrow 9am', 'in 30 minutes' or "
    "'every Monday at 9'",
    "weekdays_alone": "weekdays needs a daily time to go with it",
    # Refusals of an action.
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
    # Receipts.
    "receipt_kept_undated": "It is kept with no time: {cause}.",
    "receipt_masked": "What looked like a secret in the text was masked.",
    "receipt_max_wakes": (
        "Each wake costs a model call, so after {limit} with nothing typed it is held until your next prompt."
    ),
    "receipt_nothing_due": "Nothing of it was due, so its next time still comes. To leave that one out, skip it.",
    "receipt_no_worker": "No worker is running, so its push may be late. Start `mindyou worker`, or run `mindyou"
    " service install`.",
    "receipt_nothing_running": "Nothing is running that could deliver it on time: it can only appear at your next "
    "prompt. Keep an agent open, or run `mindyou worker` with a channel.",
    "receipt_switched_off": "mindyou is switched off: nothing fires until `mindyou on`.",
    "receipt_time_unread": '"{words}" could not be read as a time.',
    "receipt_twin": "Reminder {id} is the same, so there are now two. Cancel one if that was not meant.",
    "receipt_unplaced": '"{words}" may bear on the time, and could not be placed. Check when it is due.',
    "receipt_undated": "It has no time, so it comes up in a later conversation, an hour or more from now.",
    "receipt_worker_only": "No open agent can be woken and no channel is set: the worker will show it, and it "
    "comes up at your next prompt.",
    "receipt_earlier_day": "It was for {was}, and is now on an earlier day. To keep the day, edit it again and say it.",
    "receipt_series_ended": "It no longer repeats: it was {was}. To keep it repeating, edit it again and say the "
    "repeat with the time.",
    "receipt_snooze_ended": "It was snoozed, and the new time ends that snooze.",
    "receipt_still_snoozed": "Its schedule is the same, so it stays snoozed. `mindyou reopen {id}` ends the snooze.",
    "addition_needs_time": "warnings and exceptions need a time to apply to; give one too",
    "after_done_is_todo": "a repeat from completion waits until it is done; remove after_done first",
    "exceptions_unreadable": (
        "cannot tell what {words} leaves out; try words such as 'weekends', 'Jan 7 to Jan 9', '11pm to 8am' or '节假日'"
    ),
    "move_date_to_time": "this reminder has no clock time, so an occurrence can move only to another date",
    "move_several": "{words} names more than one occurrence; name the one to move",
    "receipt_parts_dropped": (
        "Some of its exceptions, warnings or shifts do not fit the new time, and were dropped; check its schedule."
    ),
    "receipt_skipped": "It will not come for {when}.",
    "receipt_skipped_once": "This is for one time only; for every time, edit its exceptions.",
    "skip_after_done": (
        "reminder {id} counts from completion, so only its one coming occurrence can be skipped; to move that, "
        "snooze it"
    ),
    "skip_none_left": "reminder {id} has no occurrence left to skip; mark it done, or cancel it",
    "skip_nothing": "reminder {id} does not come at {words}, so nothing was skipped",
    "skip_once": "reminder {id} does not repeat, so there is nothing to skip; cancel or snooze it instead",
}
