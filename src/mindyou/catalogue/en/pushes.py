SENTENCES = {
    "untitled": "Reminder",
    "due": "#{id}, {when}.",
    "nag": "#{id}, still not done at {when}.",
    "late": "This is late: it was due {ago}.",
    "missed": "Missed before it: {count}.",
    "channel_removed": "the channel {name} has been removed; add it again, or edit the reminder's channels",
    "fault": "mindyou could not prepare the push; `mindyou doctor` has the cause",
    "unreadable": "its record in the store is damaged",
    "of_part": "part {number} of {total}: {cause}",
    "gave_up": "given up after {attempts} attempts: {cause}",
    "handed_on": "{cause}; passed to the fallback, {fallback}",
    "held": "the service asked for no pushes until {until}",
    "at_rate": "the service's rate allows no more just now",
    "quota_spent": "the channel's daily quota is spent",
    "quota_kept": "the rest of the channel's daily quota is kept for timed reminders",
    "channels": "{names}",
    "troubled": (
        "{name}: {count} failed or may have, the last at {at}: {cause}. Check it with `mindyou channel test {name}`"
    ),
    "stuck": "{name}: {count} waiting, since {at}: {cause}",
    "in_line": "they are sent in turn, as fast as the service allows",
    "no_worker": "no worker is running; start `mindyou worker`, or run `mindyou service install`",
}
