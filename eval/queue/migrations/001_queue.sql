-- +goose Up
-- A transaction that changes more than one table locks its evaluation's row first.
CREATE TABLE evaluations (
    name     text PRIMARY KEY,
    -- round counts its `ofb eval` commands. The latest runs on the data folder that has this fingerprint, and was last heard from at seen.
    round    integer NOT NULL DEFAULT 0,
    folder   text NOT NULL DEFAULT '',
    seen     timestamptz NOT NULL DEFAULT '-infinity',
    -- The cap holds used_usd: the known cost, and the worst case of each call that has none yet.
    cap_usd  double precision NOT NULL DEFAULT 0,
    cost_usd double precision NOT NULL DEFAULT 0,
    used_usd double precision NOT NULL DEFAULT 0,
    -- capped is the cap's refusal, once there is no room for a call.
    capped   text NOT NULL DEFAULT '',
    -- A record.Settled for each condition that has one.
    settled  jsonb NOT NULL DEFAULT '{}'
);

-- A lane is the River queue of one condition, or of those that share matches.
CREATE TABLE lanes (
    queue      text PRIMARY KEY,
    evaluation text NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    round      integer NOT NULL,
    -- The seats of a match on each engine, map and rule set, as JSON.
    samples    bytea NOT NULL
);

-- A match has a row once it has begun.
CREATE TABLE matches (
    key        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    evaluation text NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    trial      text NOT NULL,
    -- Only this attempt at this River job may write.
    job        bigint NOT NULL DEFAULT 0,
    attempt    integer NOT NULL DEFAULT 0,
    worker     text NOT NULL DEFAULT '',
    -- 'ended' waits for `ofb eval` to gather it.
    state      text NOT NULL DEFAULT 'idle' CHECK (state IN ('idle', 'playing', 'ended')),
    -- The number of its latest commit, and whether that leaves a call in flight.
    commits    integer NOT NULL DEFAULT 0,
    calling    boolean NOT NULL DEFAULT false,
    -- A record.Usage for each run that it has ever had.
    spent      jsonb NOT NULL DEFAULT '{}',
    decisions  integer NOT NULL DEFAULT 0,
    -- The tries that have failed in this round, and the latest delay or error.
    faults     integer NOT NULL DEFAULT 0,
    note       text NOT NULL DEFAULT '',
    UNIQUE (evaluation, trial)
) WITH (fillfactor = 70);
CREATE INDEX matches_in_play ON matches (evaluation, state) WHERE state <> 'idle';

CREATE TABLE commits (
    match  bigint NOT NULL REFERENCES matches ON DELETE CASCADE,
    number integer NOT NULL,
    -- A store.Commit, packed.
    body   bytea NOT NULL,
    PRIMARY KEY (match, number)
);
ALTER TABLE commits ALTER body SET STORAGE EXTERNAL;

CREATE TABLE workers (
    name   text PRIMARY KEY,
    seen   timestamptz NOT NULL,
    -- Whether it takes each lane, and why not.
    stands jsonb NOT NULL
);
