-- +goose Up
-- Every vote that was tried or found. Rows outlive their runs, since the site keeps the vote too.
CREATE TABLE votes (
    key     INTEGER PRIMARY KEY,
    site    TEXT NOT NULL,
    account TEXT NOT NULL,
    story   TEXT NOT NULL,
    title   TEXT NOT NULL,
    state   TEXT NOT NULL CHECK (state IN ('pending', 'verified', 'failed')),
    reason  TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    -- The order in which rows were last written. A story's latest row says where it stands.
    written INTEGER NOT NULL
) STRICT;
CREATE INDEX votes_by_account ON votes (site, account, story);
