package store

import "database/sql"

// VoteState is how far a vote has got.
type VoteState string

// A vote is pending from before its click until the site has been asked afresh.
const (
	VotePending  VoteState = "pending"
	VoteVerified VoteState = "verified"
	VoteFailed   VoteState = "failed"
)

// Vote is one row of a Ledger.
type Vote struct {
	Story  string    `json:"story"`
	Title  string    `json:"title"`
	State  VoteState `json:"state"`
	Reason string    `json:"reason,omitempty"`
}

// Ledger is the votes of one account on one site. No row is ever deleted.
type Ledger struct {
	store         *Store
	site, account string
}

// Ledger returns the votes of account on site.
func (s *Store) Ledger(site, account string) Ledger { return Ledger{s, site, account} }

const nextWritten = `(SELECT coalesce(max(written), 0) + 1 FROM votes)`

// Begin records a vote as pending.
func (l Ledger) Begin(story, title string) error {
	return l.store.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO votes (site, account, story, title, state, reason, written)
			VALUES (?, ?, ?, ?, 'pending', '', `+nextWritten+`)`, l.site, l.account, story, title)
		return err
	})
}

// Settle records what a fresh load showed of a story. It settles the story's
// pending rows; with none, it adds a row only if that changes whether the
// story counts, as for a vote that was cast or withdrawn outside ofb.
func (l Ledger) Settle(v Vote) error {
	return l.store.write(func(tx *sql.Tx) error {
		const story = `site = ?1 AND account = ?2 AND story = ?3`
		args := []any{l.site, l.account, v.Story, v.State, v.Reason}
		_, err := tx.Exec(`UPDATE votes SET state = ?4, reason = ?5, written = `+nextWritten+`
			WHERE `+story+` AND state = 'pending'`, args...)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT INTO votes (site, account, story, state, reason, title, written)
			SELECT ?1, ?2, ?3, ?4, ?5, ?6, `+nextWritten+`
			WHERE ?4 != coalesce((SELECT state FROM votes WHERE `+story+` ORDER BY written DESC LIMIT 1), 'failed')`,
			append(args, v.Title)...)
		return err
	})
}

// Rows returns every row, in the order that they were last written.
func (l Ledger) Rows() (votes []Vote, err error) {
	err = each(l.store.db, func(rows *sql.Rows) error {
		var v Vote
		err := rows.Scan(&v.Story, &v.Title, &v.State, &v.Reason)
		votes = append(votes, v)
		return err
	}, `SELECT story, title, state, reason FROM votes WHERE site = ? AND account = ? ORDER BY written, key`, l.site, l.account)
	return votes, err
}

// Stories returns one row for each story that now stands in the given state.
func (l Ledger) Stories(state VoteState) ([]Vote, error) {
	rows, err := l.Rows()
	latest := map[string]int{}
	for i, v := range rows {
		latest[v.Story] = i
	}
	votes := []Vote{}
	for i, v := range rows {
		if latest[v.Story] == i && v.State == state {
			votes = append(votes, v)
		}
	}
	return votes, err
}
