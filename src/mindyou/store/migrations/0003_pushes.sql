-- A sender's hold on a waiting push, and the id that the receiver sees on every attempt.
ALTER TABLE deliveries ADD COLUMN lease_token TEXT;
ALTER TABLE deliveries ADD COLUMN lease_until BIGINT;
ALTER TABLE deliveries ADD COLUMN push_id TEXT;
CREATE INDEX deliveries_lanes ON deliveries (owner, destination, send_at, id) WHERE send_at IS NOT NULL;
CREATE INDEX deliveries_troubled ON deliveries (owner, updated_at)
    WHERE state IN ('failed', 'unknown') AND route IS NULL;

-- A channel's pace, which all workers share.
ALTER TABLE channels ADD COLUMN recent_sends TEXT NOT NULL DEFAULT '[]';
ALTER TABLE channels ADD COLUMN rests_until BIGINT;
ALTER TABLE channels ADD COLUMN held_until BIGINT;
ALTER TABLE channels ADD COLUMN quota_day TEXT;
ALTER TABLE channels ADD COLUMN quota_used BIGINT NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN last_sent_at BIGINT;

CREATE TABLE digests (
    owner TEXT PRIMARY KEY,
    cron TEXT NOT NULL,
    channel TEXT,
    next_at BIGINT NOT NULL
);
CREATE INDEX digests_next ON digests (next_at);

CREATE INDEX reminders_todos ON reminders (owner, id) WHERE until_done = 1;
