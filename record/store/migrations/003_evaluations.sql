-- +goose Up
CREATE TABLE evaluations (
    name TEXT PRIMARY KEY,
    -- A record.Evaluation, as JSON.
    body TEXT NOT NULL
) STRICT;
