-- trigger and outcome are JSON. trigger_key is set while an open reminder waits for its trigger.
ALTER TABLE reminders ADD COLUMN trigger TEXT;
ALTER TABLE reminders ADD COLUMN armed SMALLINT NOT NULL DEFAULT 0;
ALTER TABLE reminders ADD COLUMN outcome TEXT;
ALTER TABLE reminders ADD COLUMN project TEXT;
ALTER TABLE reminders ADD COLUMN stop_condition TEXT;
ALTER TABLE reminders ADD COLUMN runs BIGINT NOT NULL DEFAULT 0;
ALTER TABLE reminders ADD COLUMN trigger_key TEXT;
CREATE INDEX reminders_trigger ON reminders (owner, trigger_key, id) WHERE trigger_key IS NOT NULL;

ALTER TABLE conversations ADD COLUMN can_hold SMALLINT NOT NULL DEFAULT 0;
ALTER TABLE conversations ADD COLUMN stop_condition TEXT;

-- NULL is a token that may do everything for its owner.
ALTER TABLE tokens ADD COLUMN scope TEXT;
CREATE INDEX reminders_triggered ON reminders (owner, due_since, id)
    WHERE status = 'active' AND schedule IS NULL AND outcome IS NOT NULL AND due_since IS NOT NULL;
