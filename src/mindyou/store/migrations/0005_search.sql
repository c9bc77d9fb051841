-- One index for each section of the agenda that has none yet. A reminder is in at most one of them,
-- so firing it writes one entry more.

CREATE INDEX reminders_due ON reminders (owner, due_since, id)
    WHERE status = 'active' AND schedule IS NOT NULL AND due_since IS NOT NULL;
CREATE INDEX reminders_undated ON reminders (owner, id)
    WHERE status = 'active' AND (schedule IS NULL OR COALESCE(due_since, next_at) IS NULL);
CREATE INDEX reminders_paused ON reminders (owner, id) WHERE status = 'paused';
CREATE INDEX reminders_closed ON reminders (owner, COALESCE(closed_at, 0), id)
    WHERE status <> 'active' AND status <> 'paused';
