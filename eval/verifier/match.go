package verifier

import (
	"context"
	"errors"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/audit"
	"github.com/ofb-project/ofb/verify"
)

// match is the audit of every seat in one replay.
type match struct {
	session tasks.Session
	game    *archive.Game
	seats   []*audit.Run
	// found has the earliest difference of any seat, since later ones may only follow from it.
	found verify.Report
}

// ok reports whether no seat has differed so far.
func (m *match) ok() bool {
	for _, seat := range m.seats {
		if !seat.OK {
			m.found.Differ("%s%s", seat.Stored.Run.Place().Label(), seat.FirstDifference)
		}
	}
	return m.found.OK
}

// replay audits the steps from one index up to another, and gives each as it was replayed to then.
func (m *match) replay(ctx context.Context, from, to int, then func(fresh []record.Step) error) error {
	audits := make([]*verify.Run, len(m.seats))
	for i, seat := range m.seats {
		audits[i] = seat.Run
	}
	return harness.Audit(ctx, m.session, audits, from, to, func(stored, fresh []record.Step) error {
		m.ok()
		for i, seat := range m.seats {
			seat.Step(stored[i], fresh[i])
		}
		m.ok()
		return then(fresh)
	})
}

// finish compares the results and the game record, once every step is replayed.
func (m *match) finish(ctx context.Context) error {
	m.ok()
	results, err := harness.Results(ctx, m.session, len(m.seats))
	if errors.Is(err, tasks.ErrNotReplayable) {
		m.found.Differ("%v", err)
		return nil
	} else if err != nil {
		return err
	}
	for i, seat := range m.seats {
		seat.Finish(results[i])
	}
	if m.ok(); m.game == nil {
		return nil
	}
	return audit.CompareGame(m.game, m.seats)
}

// report sums the findings on the seats. They share their hashes, which count once.
func (m *match) report() verify.Report {
	m.ok()
	r := m.found
	r.HashesChecked, r.HashesMatched = m.seats[0].HashesChecked, m.seats[0].HashesMatched
	for _, seat := range m.seats {
		r.HashesMatched = min(r.HashesMatched, seat.HashesMatched)
		r.MenusChecked += seat.MenusChecked
		r.MenusMatched += seat.MenusMatched
		r.ObservationsMatched += seat.ObservationsMatched
		r.Contradicted = append(r.Contradicted, seat.Contradicted...)
		for _, link := range seat.Unchecked {
			r.Skip("%s", link)
		}
	}
	return r
}
