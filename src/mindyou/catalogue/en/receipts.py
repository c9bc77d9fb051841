SENTENCES = {
    "kept_undated": "It is kept with no time: {cause}.",
    "masked": "What looked like a secret in the text was masked.",
    "max_wakes": "Each wake costs a model call, so after {limit} with nothing typed it is held until your next prompt.",
    "no_worker": "No worker is running, so its push may be late. Start `mindyou worker`, or run `mindyou"
    " service install`.",
    "nothing_running": "Nothing is running that could deliver it on time: it can only appear at your next "
    "prompt. Keep an agent open, or run `mindyou worker` with a channel.",
    "switched_off": "mindyou is switched off: nothing fires until `mindyou on`.",
    "time_unread": '"{words}" could not be read as a time.',
    "undated": "It has no time, so it comes up in a later conversation, an hour or more from now.",
    "worker_only": "No open agent can be woken and no channel is set: the worker will show it, and it "
    "comes up at your next prompt.",
    "snooze_ended": "It was snoozed, and the new time ends that snooze.",
    "still_snoozed": "Its schedule is the same, so it stays snoozed. `mindyou reopen {id}` ends the snooze.",
}
