-- Instants are milliseconds since 1970 in UTC, and flags are 0 or 1, in both SQLite and PostgreSQL.

CREATE TABLE owners (
    owner TEXT PRIMARY KEY,
    last_reminder_id BIGINT NOT NULL
);

-- Small named values. The owner '*' stands for the whole installation.
CREATE TABLE state (
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (name, owner)
);

CREATE TABLE reminders (
    owner TEXT NOT NULL,
    id BIGINT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    language TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    status TEXT NOT NULL,
    revision BIGINT NOT NULL,
    schedule TEXT,
    time_text TEXT,
    source TEXT,
    alias TEXT,
    conversation TEXT,
    bound SMALLINT NOT NULL,
    channels TEXT NOT NULL,
    until_done SMALLINT NOT NULL,
    important SMALLINT NOT NULL,
    expires_after BIGINT,
    nag BIGINT,
    scheduled_at BIGINT,
    occurrence_at BIGINT,
    due_since BIGINT,
    again_at BIGINT,
    again_reason TEXT,
    first_delivery_at BIGINT,
    raise_at BIGINT,
    raise_elsewhere SMALLINT NOT NULL,
    raised_in TEXT,
    attention TEXT,
    attention_at BIGINT,
    just_raised SMALLINT NOT NULL,
    noticed SMALLINT NOT NULL,
    closed_at BIGINT,
    closed_by TEXT,
    next_at BIGINT,
    PRIMARY KEY (owner, id)
);
CREATE INDEX reminders_next ON reminders (next_at, owner) WHERE next_at IS NOT NULL;
CREATE INDEX reminders_owner_next ON reminders (owner, next_at, id) WHERE next_at IS NOT NULL;
CREATE UNIQUE INDEX reminders_alias ON reminders (owner, alias) WHERE alias IS NOT NULL;
CREATE INDEX reminders_conversation ON reminders (owner, conversation, id) WHERE conversation IS NOT NULL;
CREATE INDEX reminders_raise ON reminders (owner, raise_at) WHERE raise_at IS NOT NULL;
CREATE INDEX reminders_raised ON reminders (owner, raised_in) WHERE attention IS NOT NULL;
CREATE INDEX reminders_unnoticed ON reminders (owner, due_since)
    WHERE bound = 1 AND noticed = 0 AND due_since IS NOT NULL;

CREATE TABLE deliveries (
    id {serial},
    owner TEXT NOT NULL,
    reminder_id BIGINT NOT NULL,
    occurrence_at BIGINT NOT NULL,
    destination TEXT NOT NULL,
    round BIGINT NOT NULL,
    reason TEXT NOT NULL,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    cause TEXT,
    missed BIGINT NOT NULL,
    expires_at BIGINT,
    quiet SMALLINT NOT NULL,
    conversation TEXT,
    route TEXT,
    marker TEXT,
    escalate_at BIGINT,
    send_at BIGINT,
    attempts BIGINT NOT NULL,
    parts_sent BIGINT NOT NULL,
    noticed SMALLINT NOT NULL,
    UNIQUE (owner, reminder_id, occurrence_at, destination, round)
);
CREATE INDEX deliveries_pending ON deliveries (owner, destination, occurrence_at) WHERE state IN ('waiting', 'sent');
CREATE INDEX deliveries_expiring ON deliveries (expires_at) WHERE expires_at IS NOT NULL AND state = 'waiting';
CREATE INDEX deliveries_escalating ON deliveries (escalate_at) WHERE escalate_at IS NOT NULL;
CREATE INDEX deliveries_outbox ON deliveries (send_at) WHERE send_at IS NOT NULL;
CREATE INDEX deliveries_failed ON deliveries (owner, id)
    WHERE state IN ('failed', 'unknown') AND route IS NULL AND noticed = 0;

CREATE TABLE conversations (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    host TEXT NOT NULL,
    attended SMALLINT NOT NULL,
    seen_at BIGINT NOT NULL,
    folder TEXT,
    process TEXT,
    resume_command TEXT,
    ended SMALLINT NOT NULL,
    turn TEXT,
    working SMALLINT NOT NULL,
    typed_at BIGINT,
    told_time_at BIGINT,
    lease_until BIGINT,
    wakes BIGINT NOT NULL,
    PRIMARY KEY (owner, id)
);
CREATE INDEX conversations_seen ON conversations (owner, seen_at);

CREATE TABLE channels (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    url TEXT NOT NULL,
    secret TEXT,
    is_default SMALLINT NOT NULL,
    fallback TEXT,
    daily_quota BIGINT,
    PRIMARY KEY (owner, name)
);
