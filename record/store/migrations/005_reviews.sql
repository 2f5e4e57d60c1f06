-- +goose Up
CREATE TABLE reviews (
    run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    decision INTEGER NOT NULL,
    -- A record.Reviewed, as JSON.
    body     TEXT NOT NULL,
    PRIMARY KEY (run, decision)
) STRICT;
