-- +goose Up
CREATE TABLE runs (
    key     INTEGER PRIMARY KEY AUTOINCREMENT,
    id      TEXT NOT NULL UNIQUE,
    eval    TEXT NOT NULL,
    -- A record.Run, as JSON.
    body    TEXT NOT NULL,
    -- A record.Summary, as JSON. NULL is computed again from the parts.
    summary TEXT
) STRICT;
CREATE INDEX runs_by_eval ON runs (eval);

-- The offers, attempts, plans and outcomes of each run, in the order of key.
CREATE TABLE parts (
    key      INTEGER PRIMARY KEY,
    run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    step     INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    -- The run's totals and time so far, as JSON.
    progress TEXT NOT NULL,
    -- JSON, compressed with zstd if it is long.
    body     BLOB NOT NULL
) STRICT;
CREATE INDEX parts_by_run ON parts (run, step);

-- +goose StatementBegin
CREATE TRIGGER parts_stay BEFORE UPDATE ON parts
BEGIN
    SELECT RAISE(ABORT, 'a stored part is never overwritten');
END;
-- +goose StatementEnd

-- Step -1 is the frame of the result.
CREATE TABLE frames (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    step INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (run, step)
) STRICT;

CREATE TABLE images (
    hash TEXT PRIMARY KEY,
    png  BLOB NOT NULL
) STRICT;

CREATE TABLE run_images (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (run, hash)
) STRICT, WITHOUT ROWID;
