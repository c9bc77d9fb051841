-- The texts of personal rules, for owners who have no folder. `folded` is the name without case.
CREATE TABLE personal_rules (
    owner TEXT NOT NULL,
    folded TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (owner, folded)
);

-- The next three are a cache, which is rebuilt when it is missing. A set is whole once it has its indexes.
CREATE TABLE rule_sets (
    owner TEXT NOT NULL,
    stamp TEXT NOT NULL,
    sources TEXT NOT NULL,
    built_at BIGINT NOT NULL,
    PRIMARY KEY (owner, stamp)
);

CREATE TABLE rule_indexes (
    owner TEXT NOT NULL,
    stamp TEXT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (owner, stamp, kind)
);

CREATE TABLE cached_rules (
    owner TEXT NOT NULL,
    stamp TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (owner, stamp, name)
);

-- `agent` is a sub-agent's id, or empty.
CREATE TABLE rule_marks (
    owner TEXT NOT NULL,
    conversation TEXT NOT NULL,
    agent TEXT NOT NULL,
    name TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    fired_at BIGINT,
    came_back SMALLINT NOT NULL,
    held_for TEXT,
    continued SMALLINT NOT NULL,
    PRIMARY KEY (owner, conversation, agent, name)
);

CREATE TABLE rule_tallies (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    fired BIGINT NOT NULL DEFAULT 0,
    came_back BIGINT NOT NULL DEFAULT 0,
    last_fired_at BIGINT,
    slow_conditions TEXT,
    PRIMARY KEY (owner, name)
);

CREATE TABLE tool_failures (
    owner TEXT NOT NULL,
    conversation TEXT NOT NULL,
    number BIGINT NOT NULL,
    failed_at BIGINT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (owner, conversation, number)
);

CREATE TABLE rule_drafts (
    owner TEXT NOT NULL,
    id BIGINT NOT NULL,
    rule TEXT NOT NULL,
    example TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    conversation TEXT,
    PRIMARY KEY (owner, id)
);
