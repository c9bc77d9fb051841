-- JSON. While a watch runs, next_at is no later than the end of its watcher's lease.
ALTER TABLE reminders ADD COLUMN watcher TEXT;
