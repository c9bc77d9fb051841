SENTENCES = {
    "failed": "mindyou failed: {cause}",
    "not_adopted": (
        "Smart Reminder's old reminders were not taken over: {cause}. The file is untouched; mend or remove it, "
        "and the next command tries again"
    ),
    "not_found": "no pending reminder has the id {id}; `list` shows those there are",
    "not_records": "{path} is not a list of Smart Reminder's records",
    "rows_left": "records in {path} not taken over: {count}. `mindyou import` names each; mend or remove them",
    "unknown_command": "{name} is not a command; use detect, add, check, done, list or remove",
    "usage": "usage: reminder-engine {name} {arguments}",
}
