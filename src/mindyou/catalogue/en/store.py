SENTENCES = {
    "damaged": "the store {path} is damaged ({cause}) and has been left as it is; "
    "restore a backup, or move the file away to start afresh",
    "foreign": "{path} is not a mindyou store and has been left as it is; move it away, or set MINDYOU_HOME",
    "full": "cannot write to the store {path} ({cause}), most likely because its disk is full; nothing was changed. "
    "Check that the disk has room",
    "read_only": "the store {path} is read-only ({cause}); nothing was changed. "
    "Check that its folder is writable, and its files too",
    "closed": "the store {path} has been closed; make a new Engine",
    "missing": "the store {path} has been moved or deleted; nothing was changed. "
    "Put it or a backup back, or run any mindyou command to start an empty one",
    "replaced": "the store {path} was replaced during this change, which is not in the new one; repeat the change",
    "locked": "the store {path} is held by another process; try again, or end that process",
    "old_sqlite": "this Python has SQLite {found}, and mindyou needs {needed} or later; nothing was changed. "
    "Install mindyou on a newer Python, or set MINDYOU_DATABASE_URL to use PostgreSQL",
    "too_new": "the store {path} has format {found}, and this mindyou knows up to {known}; "
    "it is untouched, so upgrade mindyou",
    "unavailable": "cannot use the store {path}: {cause}; nothing was changed. "
    "Check that the disk has room and that the folder is writable",
    "unreadable_reminder": "reminder {id} is damaged and cannot be read; `mindyou delete {id}` removes it",
}
