-- What the latest done, cancel or snooze replaced, as JSON.
ALTER TABLE reminders ADD COLUMN undo TEXT;
ALTER TABLE reminders ADD COLUMN before_clear SMALLINT NOT NULL DEFAULT 0;
CREATE INDEX reminders_settled ON reminders (owner, closed_at) WHERE closed_by = 'settled';

ALTER TABLE conversations DROP COLUMN working;
ALTER TABLE conversations ADD COLUMN woken_through BIGINT NOT NULL DEFAULT 0;
ALTER TABLE conversations ADD COLUMN cleared_at BIGINT;
CREATE INDEX conversations_leased ON conversations (owner, lease_until) WHERE lease_until IS NOT NULL;

-- An answer to an event, from when it is made until it is acknowledged or, with an event id, for a day.
CREATE TABLE answers (
    owner TEXT NOT NULL,
    token TEXT NOT NULL,
    conversation TEXT NOT NULL,
    sub_agent TEXT,
    occasion TEXT NOT NULL,
    event_id TEXT,
    answer TEXT,
    effects TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (owner, token)
);
CREATE UNIQUE INDEX answers_event ON answers (owner, conversation, event_id) WHERE event_id IS NOT NULL;
CREATE INDEX answers_age ON answers (owner, state, created_at);

-- The latest time at which anything was stored. A clock far behind it shows that the clock has been put back.
INSERT INTO state (name, owner, value)
    SELECT 'clock', '*', CAST(COALESCE(MAX(updated_at), 0) AS TEXT) FROM deliveries;

-- The parsed config is cached in a file of each machine's own.
DELETE FROM state WHERE name = 'config_cache';
