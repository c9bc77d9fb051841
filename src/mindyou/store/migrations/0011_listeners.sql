ALTER TABLE channels ADD COLUMN replies SMALLINT NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN api_url TEXT;
ALTER TABLE channels ADD COLUMN paired TEXT;
ALTER TABLE channels ADD COLUMN chat TEXT;

-- One for each channel that takes replies: who runs it, where it has read to, and how it is doing.
CREATE TABLE listeners (
    owner TEXT NOT NULL,
    channel TEXT NOT NULL,
    bot TEXT NOT NULL UNIQUE,
    resume_from TEXT,
    lease_token TEXT,
    lease_until BIGINT,
    health TEXT NOT NULL,
    cause TEXT,
    changed_at BIGINT,
    contested_at BIGINT,
    heard_at BIGINT,
    PRIMARY KEY (owner, channel)
);

-- The replies that have taken effect, each with its answer until that is sent.
CREATE TABLE heard (
    owner TEXT NOT NULL,
    bot TEXT NOT NULL,
    event_id TEXT NOT NULL,
    heard_at BIGINT NOT NULL,
    answer TEXT,
    place_in_line BIGINT NOT NULL,
    PRIMARY KEY (owner, bot, event_id)
);
CREATE INDEX heard_age ON heard (owner, heard_at);
CREATE INDEX heard_unanswered ON heard (owner, bot, place_in_line) WHERE answer IS NOT NULL;
