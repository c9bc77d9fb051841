SENTENCES = {
    "bad_name": "{name} must be 1 to {limit} printable characters",
    "bad_owner": "an owner must be 1 to {limit} printable characters, and not *",
    "bad_seconds": "{name} must be a whole number of seconds, from {least} up to 100 years",
    "blank_text": "a reminder needs some text",
    "blank_title": "the title cannot be blank",
    "long_text": "the text is longer than the limit of {limit} characters",
    "long_title": "the title is longer than the limit of {limit} characters",
    "naive_clock": "the clock must return an aware datetime, such as datetime.now(UTC)",
    "no_channel": "there is no channel named {name}; `mindyou channel list` shows those there are",
    "not_text": "{name} must be a string, not {kind}",
    "too_many_reminders": "the limit of {limit} open reminders is reached; close or delete some first",
}
