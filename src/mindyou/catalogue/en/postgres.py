SENTENCES = {
    "other_url": "the database URL is not PostgreSQL's; write postgresql://USER:PASSWORD@HOST/DATABASE, "
    "or unset MINDYOU_DATABASE_URL to use the local store",
    "bad_url": "the database URL cannot be read; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "and in the password write @ as %40, / as %2F and % as %25",
    "no_driver": "a database URL is set, but the PostgreSQL driver is missing; "
    "install mindyou again with its `postgres` extra, or run: pip install 'psycopg[binary,pool]'",
    "unreachable": "cannot connect to the store {location}: {cause}. "
    "Check that the database is running and that its URL is right",
    "silent": "the store {location} did not answer before the timeout. Check that the database is running and can be "
    "reached",
    "lost": "the connection to the store {location} was lost ({cause}); "
    "look whether your last change was stored before you repeat it",
    "refused": "the store {location} refused: {cause}; nothing was changed. The database's log says more",
    "full": "the disk of the store {location} is full ({cause}); nothing was changed. Make room on the server",
    "read_only": "the store {location} is read-only ({cause}); nothing was changed. "
    "Check that its URL names the primary server and not a replica",
    "undone": "a step failed in the store {location}, so the whole change was undone; try again",
    "locked": "the store {location} is too busy to answer; nothing was changed, so try again",
    "closed": "the store {location} has been closed; make a new Engine",
    "damaged": "the store {location} is damaged ({cause}) and has been left as it is; restore a backup",
    "bad_value": "the store cannot hold one of the values given: {cause}",
    "not_utf8": "the database {location} is encoded in {encoding}, which cannot hold every text; "
    "make one with: createdb --encoding UTF8 --template template0 NAME",
    "foreign": "the database {location} has tables that are not mindyou's ({tables}) and has been left as it is; "
    "give mindyou a database of its own",
    "nothing_to_copy": "there is no local store at {path}; set MINDYOU_HOME to the folder that has it",
    "copy_clash": "{location} already has some of the same {table}, so nothing was copied. Either this store has been "
    "copied before, or an owner has data in both; copy into a new database, or use `mindyou export` and `import`",
    "copy_rule_clash": "{location} already has another rule named {name}, so nothing was copied; "
    "rename or remove one of the two",
    "copied": "Copied to {location}. Reminders: {reminders}, deliveries: {deliveries}, channels: {channels}, "
    "rules: {rules}.\nThe local store is unchanged. Set MINDYOU_DATABASE_URL to use the new one.",
}
