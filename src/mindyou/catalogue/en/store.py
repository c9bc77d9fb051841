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
    # PostgreSQL.
    "postgres_other_url": "the database URL is not PostgreSQL's; write postgresql://USER:PASSWORD@HOST/DATABASE, "
    "or unset MINDYOU_DATABASE_URL to use the local store",
    "postgres_bad_url": "the database URL cannot be read; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "and in the password write @ as %40, / as %2F and % as %25",
    "postgres_no_driver": "a database URL is set, but the PostgreSQL driver is missing; "
    "install mindyou again with its `postgres` extra, or run: pip install 'psycopg[binary,pool]'",
    "postgres_unreachable": "cannot connect to the store {location}: {cause}. "
    "Check that the database is running and that its URL is right",
    "postgres_silent": (
        "the store {location} did not answer before the timeout. Check that the database is running and can be reached"
    ),
    "postgres_lost": "the connection to the store {location} was lost ({cause}); "
    "look whether your last change was stored before you repeat it",
    "postgres_refused": "the store {location} refused: {cause}; nothing was changed. The database's log says more",
    "postgres_full": "the disk of the store {location} is full ({cause}); nothing was changed. Make room on the server",
    "postgres_read_only": "the store {location} is read-only ({cause}); nothing was changed. "
    "Check that its URL names the primary server and not a replica",
    "postgres_undone": "a step failed in the store {location}, so the whole change was undone; try again",
    "postgres_locked": "the store {location} is too busy to answer; nothing was changed, so try again",
    "postgres_closed": "the store {location} has been closed; make a new Engine",
    "postgres_damaged": "the store {location} is damaged ({cause}) and has been left as it is; restore a backup",
    "postgres_bad_value": "the store cannot hold one of the values given: {cause}",
    "postgres_not_utf8": "the database {location} is encoded in {encoding}, which cannot hold every text; "
    "make one with: createdb --encoding UTF8 --template template0 NAME",
    "postgres_foreign": (
        "the database {location} has tables that are not mindyou's ({tables}) and has been left as it is; "
        "give mindyou a database of its own"
    ),
    "postgres_nothing_to_copy": "there is no local store at {path}; set MINDYOU_HOME to the folder that has it",
    "postgres_copy_clash": (
        "{location} already has some of the same {table}, so nothing was copied. Either this store has been "
        "copied before, or an owner has data in both; copy into a new database, or use `mindyou export` and `import`"
    ),
    "postgres_copy_rule_clash": "{location} already has another rule named {name}, so nothing was copied; "
    "rename or remove one of the two",
    "postgres_copied": "Copied to {location}. Reminders: {reminders}, deliveries: {deliveries}, channels: {channels}, "
    "rules: {rules}.\nThe local store is unchanged. Set MINDYOU_DATABASE_URL to use the new one.",
    # Files.
    "file_too_large": "{path} is larger than the limit of {limit}",
    "file_unknown_encoding": (
        "{path} is not UTF-8 or UTF-16, and not clearly GBK either (it may be EUC-KR, Big5 or another encoding); "
        "save it as UTF-8"
    ),
    "file_unreadable": "cannot read {path}: {cause}",
    "file_unwritable": "cannot write {path}: {cause}; the file is unchanged",
}
