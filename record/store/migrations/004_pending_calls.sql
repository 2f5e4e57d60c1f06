-- +goose Up
-- Parts may now be of the kinds "pending" and "settled". No table changes, but an ofb that does not know them must refuse the store.
SELECT 1;
