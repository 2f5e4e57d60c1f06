package store

import (
	"strings"
	"testing"
)

func TestLedger(t *testing.T) {
	// A script is what happens to one story: b begins a vote, v and f settle it as verified and failed.
	for script, want := range map[string]struct {
		rows              string
		verified, pending int
	}{
		"b":     {"pending", 0, 1},
		"bv":    {"verified", 1, 0},
		"bfbv":  {"failed verified", 1, 0},
		"bvv":   {"verified", 1, 0},
		"bbv":   {"verified verified", 1, 0},
		"v":     {"verified", 1, 0},
		"f":     {"", 0, 0},
		"bvf":   {"verified failed", 0, 0},
		"bvfbv": {"verified failed verified", 1, 0},
	} {
		s, err := Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		ledger := s.Ledger("site", "account")
		for _, event := range script {
			if event == 'b' {
				err = ledger.Begin("1", "It's'); --")
			} else {
				err = ledger.Settle(Vote{Story: "1", State: map[rune]VoteState{'v': VoteVerified, 'f': VoteFailed}[event]})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		rows, _ := ledger.Rows()
		var states []string
		for _, v := range rows {
			states = append(states, string(v.State))
		}
		verified, _ := ledger.Stories(VoteVerified)
		pending, _ := ledger.Stories(VotePending)
		if got := strings.Join(states, " "); got != want.rows || len(verified) != want.verified || len(pending) != want.pending {
			t.Errorf("%s: rows %q, %d verified, %d pending; want %v", script, got, len(verified), len(pending), want)
		}
		for _, other := range []Ledger{s.Ledger("site", "other"), s.Ledger("other", "account")} {
			if rows, err := other.Rows(); len(rows) > 0 || err != nil {
				t.Errorf("%s: %s on %s has %v, %v", script, other.account, other.site, rows, err)
			}
		}
	}
}
