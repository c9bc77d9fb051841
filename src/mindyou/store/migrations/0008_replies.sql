-- The secret that signs an owner's buttons, and the meaningless name by which a signed link finds it.
CREATE TABLE button_keys (
    owner TEXT PRIMARY KEY,
    handle TEXT NOT NULL UNIQUE,
    secret TEXT NOT NULL
);

-- Buttons that have been pressed, until they would have expired.
CREATE TABLE used_buttons (
    owner TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (owner, fingerprint)
);

-- What each of a service's messages was about, for a reply that quotes it.
CREATE TABLE pushed_messages (
    owner TEXT NOT NULL,
    channel TEXT NOT NULL,
    message_id TEXT NOT NULL,
    reminder_id BIGINT NOT NULL,
    occurrence_at BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (owner, channel, message_id)
);
CREATE INDEX pushed_messages_age ON pushed_messages (owner, sent_at);
