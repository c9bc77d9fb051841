SENTENCES = {
    "ambiguous_date": "{name} is {value}, which could be {one} or {other}; write it as YYYY-MM-DD",
    "at": "{path}, {row}: {cause}",
    "bach_crowded": "the source has more than 101 different priorities, so neighbouring ones share a level",
    "bach_never_fires": (
        "trigger_value is {value}, so it could never fire; give keywords, or a window such as 09:00-17:00"
    ),
    "bad_choice": "{name} is {value}, but must be one of: {known}",
    "bad_date": "{name} is {value}, which is not a date; write it like 2027-01-04 or 2027-01-04T09:00:00+08:00",
    "bad_value": "{name} cannot be {value}",
    "bound_left_out": "left out, because they belong to one conversation: {count}",
    "busy_database": "{path} keeps changing; stop the program that writes it, and try again",
    "channel_needs_address": "an export holds no channel's address or secret; add this one again: {command}",
    "clocks_lost": "reminders whose clock time Smart Reminder will ignore: {count}",
    "cut_short": "the export could not be written in full: {cause}; do not rely on this copy",
    "damaged_database": "{path} is a damaged database ({cause}); it is unchanged, and nothing was taken from it",
    "delivery_dropped": "taken without one record of its history: {cause}",
    "digest_needs_channel": "not enabled, because its channel is missing; add the channel, then import this file again",
    "dsh_new_conversation": "mindyou opens no new conversation, so this comes up in the one that you are in",
    "dsh_pending": "a delivery that dsh had begun is not continued; its next occurrence is kept",
    "empty_file": "{path} is empty",
    "exported": "Wrote {path}. Reminders: {count}.",
    "ics_at_start": "its rule cannot be shifted to its due time, so it comes at the start of each occurrence",
    "ics_bad_line": "line {line} is not iCalendar; it should read NAME:value",
    "ics_is_not_json": "--json does not go with --format ics, unless there is an --output",
    "ics_listed": (
        "no RRULE can express reminder {id}, so other calendars get only its next {count} dates, up to {last}"
    ),
    "ics_other_kind": "only events and to-dos can be imported",
    "ics_override": (
        "its series is not in this file, so it is a reminder of its own; a series imported earlier still has the "
        "one at {date}"
    ),
    "ics_far_alarm": "an alarm more than 10 years from the event is not kept",
    "ics_fixed_alarm": "an alarm at a fixed time does not repeat with its series, and is not kept",
    "ics_leap_month": "it is in a lunar leap month, and will come in the regular month of that number every year",
    "ics_many_alarms": "it has more than {limit} alarms; the earliest ones and the last are kept",
    "ics_many_dates": (
        "it has more than {limit} extra or excluded dates, so those from {date} on are not kept; import the "
        "calendar again before then"
    ),
    "ics_one_occurrence": "a change to an occurrence and all later ones is kept for that one occurrence only",
    "ics_other_scale": (
        "{value} is not a rule that can be kept; of other calendars, only Chinese lunar dates every month or year are"
    ),
    "ics_too_large": "it has more than {limit} MB of dates and alarms",
    "edited_here": (
        "the calendar has changed it, but so have you, so reminder {id} stays as it is; delete that and import "
        "again to take the calendar's"
    ),
    "triggers_lost": "this format has no triggers; reminders that are written without theirs: {count}",
    "updated": "Changed to follow their calendar: {count}.",
    "would_update": "Would change to follow their calendar: {count}.",
    "ics_unclosed": "END:{name} is missing, so the file may have been cut short",
    "imported": (
        "Imported reminders: {reminders}, rules: {rules}, settings: {settings}. "
        "Already here: {present}. Refused: {refused}."
    ),
    "in_file": "{path}: {cause}",
    "in_the_way": "{path} already exists; choose another path, or replace it with --force",
    "kept_undated": "taken without a date: {cause}",
    "missing": "{name} is missing",
    "no_list": "{path} has no {name}; it may be damaged",
    "no_offset": "{name} is {value}, which names no zone; end it with Z or an offset such as +08:00",
    "not_a_file": "{path} is not an ordinary file; name a file, or leave out --output",
    "not_a_record": "expected an object with named fields, but found {value}",
    "not_copied": "cannot make a temporary copy of {path} to read: {cause}",
    "not_json": "{path} is not valid JSON ({cause})",
    "nothing_in_folder": "{path} holds nothing that can be imported; name the file itself, or the folder that it is in",
    "out_of_memory": "there is not enough memory to read {path}; split it, or free some",
    "overdue": "Overdue among them: {count}. They come up in conversation.",
    "passed_over": "{path} is in no format that can be imported, and was passed over",
    "json_named_ics": "that file holds JSON, which no calendar reads; for a calendar, add --format ics --force",
    "pauses_lost": "paused reminders that Smart Reminder will treat as pending: {count}",
    "reading": "Importing",
    "refused": "Refused: {what}",
    "renumbered": "Number {old} is not free, so it becomes {new}: {title}",
    "repeated_key": "{path} has the key {key} twice with different values; remove or rename one",
    "repeats_lost": "repeating reminders that are written with one date only: {count}",
    "rule_differs": (
        "you already have a different rule named {name}; to take this one, first run `mindyou rules remove` on yours"
    ),
    "rule_masked": "what looks like a secret in the advice of {path} was masked",
    "setting_kept": "it stays {present}, as you set it; the export has {value}",
    "stamp_dropped": "taken without one of its time stamps: {cause}",
    "text_cut": "its text was cut to the limit of {limit} characters",
    "too_deep": "{path} is nested deeper than the limit of {limit}",
    "too_large_to_return": (
        "this export is larger than the {limit} MB that an import takes; copy mindyou's folder as well"
    ),
    "unknown_key": "{key} is not a known key; the nearest is {nearest}",
    "unknown_version": "{path} is in version {version} of its format, which this mindyou cannot read; upgrade mindyou",
    "unknown_zone": "the time zone {name} is not known; change its TZID to a name such as Asia/Shanghai",
    "unrecognised": (
        "{path} is not a file of Smart Reminder, BACH, Hermes or dsh, a rule file, "
        "an iCalendar file or the output of `mindyou export`"
    ),
    "would_import": (
        "Nothing was changed. Would import reminders: {reminders}, rules: {rules}, "
        "settings: {settings}. Already here: {present}. Refused: {refused}."
    ),
    # The `reminder_engine.py` script.
    "script_failed": "mindyou failed: {cause}",
    "script_not_adopted": (
        "Smart Reminder's old reminders were not taken over: {cause}. The file is untouched; mend or remove it, "
        "and the next command tries again"
    ),
    "script_not_found": "no pending reminder has the id {id}; `list` shows those there are",
    "script_not_records": "{path} is not a list of Smart Reminder's records",
    "script_rows_left": "records in {path} not taken over: {count}. `mindyou import` names each; mend or remove them",
    "script_unknown_command": "{name} is not a command; use detect, add, check, done, list or remove",
    "script_usage": "usage: reminder-engine {name} {arguments}",
    "warnings_lost": "Smart Reminder has no warnings ahead, so these keep only their event's date: {count}",
}
