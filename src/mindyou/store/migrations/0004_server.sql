-- Secrets are kept only as SHA-256 digests. They are random, so a slow hash would add nothing.

CREATE TABLE tokens (
    id {serial},
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

-- A browser that is signed in. token_id is null if it came by the address that `serve` prints.
CREATE TABLE sign_ins (
    digest TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    token_id BIGINT,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sign_ins_owner ON sign_ins (owner, expires_at);

CREATE TABLE request_counts (
    owner TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    requests BIGINT NOT NULL
);

-- What was first asked for under an idempotency key.
CREATE TABLE idempotency_keys (
    owner TEXT NOT NULL,
    alias TEXT NOT NULL,
    digest TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (owner, alias)
);
CREATE INDEX idempotency_keys_age ON idempotency_keys (owner, created_at);
