package harness_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
)

func TestSeatsAreAskedAtOnce(t *testing.T) {
	s := newSeated(t, 4, 1)
	var asked sync.WaitGroup
	asked.Add(4)
	for seat := range 4 {
		s.sit(seat, s.paying(func(*tasks.Question) { asked.Done(); asked.Wait() }))
	}
	s.ends(record.Finished, "1234")(s.run())
}

func TestASeatThatFailsOrIsOutLeavesTheOthersPlaying(t *testing.T) {
	s := newSeated(t, 3, 7)
	s.sit(0, saying("9"))
	s.sit(1, saying("pass"))
	s.ends(record.Finished, "903"+strings.Repeat("03", 6))(s.run())
	var got []string
	for _, b := range s.stored() {
		got = append(got, fmt.Sprint(b.Run.Totals.Decisions, b.Run.Totals.Fallbacks, len(record.Summarize(b.Steps).LatenciesMS)))
	}
	if want := []string{"1 0 1", "7 7 10", "7 0 7"}; !slices.Equal(got, want) {
		t.Errorf("decisions, fallbacks and replies are %q, want %q", got, want)
	}
}

func TestAServicesFaultPausesTheMatchAndKeepsWhatIsInFlight(t *testing.T) {
	s := newSeated(t, 3, 2)
	inFlight, waiting, released := make(chan struct{}), make(chan struct{}), make(chan struct{})
	s.sit(0, func(context.Context, *tasks.Question) (record.Attempt, error) {
		<-inFlight
		<-waiting
		return record.Attempt{Fault: &record.Fault{Party: record.ByService, Message: "down"}}, nil
	})
	s.sit(1, s.paying(func(*tasks.Question) { close(inFlight); <-released }))
	s.sit(2, func(ctx context.Context, _ *tasks.Question) (record.Attempt, error) { // a person
		close(waiting)
		<-ctx.Done()
		close(released)
		return record.Attempt{}, ctx.Err()
	})
	runs, err := s.run()
	if s.ends(record.Failed, "0")(runs, err); !strings.Contains(err.Error(), "seat 1: the service failed") {
		t.Errorf("got %v", err)
	}
	for seat := range 3 {
		s.sit(seat, s.paying(nil))
	}
	if s.ends(record.Finished, "123123")(s.resume()); s.paid.Load() != 6 {
		t.Errorf("%d replies were paid for, want 6", s.paid.Load())
	}
}

func TestASharedCapPausesAndASeatsOwnBudgetHolds(t *testing.T) {
	s := newSeated(t, 2, 4)
	s.runs[1].Spec.Limits.MaxCostUSD, s.Budget = 1.5, guard.NewBudget(record.Limits{MaxCostUSD: 4.5}, nil)
	runs, err := s.run()
	if s.ends(record.Stopped, "121010")(runs, err); !errors.Is(err, guard.ErrShared) {
		t.Errorf("got %v", err)
	}
	s.runs[1].Spec.Limits.MaxCostUSD, s.Budget = 100, nil // too late for that seat
	s.ends(record.Finished, "12101010")(s.resume())
	if seats := s.stored(); seats[0].Run.Totals.OverBudget != 0 || seats[1].Run.Totals.OverBudget != 3 {
		t.Errorf("got %+v and %+v", seats[0].Run.Totals, seats[1].Run.Totals)
	}

	for name, forge := range map[string]func(b *record.Bundle){
		"money was left":   func(b *record.Bundle) { b.Run.Spec.Limits.MaxCostUSD = 2 },
		"it spends none":   func(b *record.Bundle) { b.Run.Spec.Agent = "hold" },
		"it goes unmarked": func(b *record.Bundle) { b.Steps[2].Plan.OverBudget, b.Run.Totals.OverBudget = nil, 2 },
	} {
		seats := s.stored()
		if forge(&seats[1]); s.difference(seats) == "" {
			t.Errorf("%s, and it verifies", name)
		}
	}

	// A fork has a budget of its own.
	for i, b := range s.stored() {
		s.runs[i].Fork = &record.Fork{Parent: b.Run.ID, At: 2}
	}
	s.ends(record.Finished, "12101212")(s.run())
}

// A store that takes no more writes is, to the next process, one whose writer was killed.
func TestAMatchKilledAtAnyWriteResumesAndAsksForNoStoredReply(t *testing.T) {
	const seats, steps, partsOfStep = 3, 2, 5
	s := newSeated(t, seats, steps)
	db, err := sql.Open("sqlite", store.Path(s.Store.Dir()))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exec := func(format string, args ...any) {
		if _, err := db.Exec(fmt.Sprintf(format, args...)); err != nil {
			t.Fatal(err)
		}
	}
	const die = `BEGIN SELECT RAISE(ABORT, 'killed'); END;`

	exec(`CREATE TRIGGER creation BEFORE INSERT ON runs WHEN new.id LIKE '%%-3' ` + die)
	if runs, err := s.run(); err == nil || runs != nil {
		t.Fatalf("got %v", runs)
	}
	if runs, _ := s.Store.Runs(store.Filter{}); len(runs) > 0 {
		t.Fatalf("%d seats were created without the last", len(runs))
	}
	exec(`DROP TRIGGER creation`)

	for parts := range seats*steps*partsOfStep + 1 {
		exec(`DELETE FROM parts; DELETE FROM runs;
			CREATE TRIGGER part BEFORE INSERT ON parts WHEN (SELECT count(*) FROM parts) >= %d `+die+`
			CREATE TRIGGER ending BEFORE UPDATE ON runs WHEN new.id LIKE '%%-3' AND new.summary NOT NULL `+die, parts)
		if _, err := s.run(); err == nil {
			t.Fatalf("it outlived %d parts", parts)
		}
		exec(`DROP TRIGGER part; DROP TRIGGER ending`)
		s.paid.Store(0)
		for _, b := range s.stored() {
			s.paid.Add(int32(len(record.Summarize(b.Steps).LatenciesMS)))
			if b.Run.Status != record.Interrupted {
				t.Fatalf("after %d parts, run %s is %s", parts, b.Run.ID, b.Run.Status)
			}
		}
		if s.ends(record.Finished, "123123")(s.resume()); s.paid.Load() != seats*steps {
			t.Errorf("after %d parts, %d replies are stored or asked for", parts, s.paid.Load())
		}
	}
}

func TestAMatchIsOneRunToTheStoreAndWholeToTheVerifier(t *testing.T) {
	s := newSeated(t, 3, 2)
	s.ends(record.Finished, "123123")(s.run())
	other := s.stored()
	s.ends(record.Finished, "123123")(s.run())
	id := s.stored()[0].Run.ID
	for ref, want := range map[string]string{"last": id, id[:10]: id, id: id, id + "-3": id + "-3"} {
		if run, err := s.Store.Run(ref); err != nil || run.ID != want {
			t.Errorf("%s names %s: %v", ref, run.ID, err)
		}
	}
	matches, _ := s.Store.Runs(store.Filter{Matches: true})
	if all, _ := s.Store.Runs(store.Filter{}); len(matches) != 2 || len(all) != 6 {
		t.Errorf("%d matches and %d seats are listed", len(matches), len(all))
	}

	export, err := s.Store.Export(id + "-2")
	elsewhere := newSeated(t, 3, 2)
	if added, importErr := elsewhere.Store.Import(export.Seats()...); !added || export.Version == record.ExportVersion {
		t.Fatalf("an export of version %d: %v", export.Version, errors.Join(err, importErr))
	}
	elsewhere.ends(record.Finished, "123123")(nil, nil)

	for name, forge := range map[string]func(b []record.Bundle) []record.Bundle{
		"missing": func(b []record.Bundle) []record.Bundle { return b[:2] },
		"swapped": func(b []record.Bundle) []record.Bundle { return []record.Bundle{b[0], b[2], b[1]} },
		"foreign": func(b []record.Bundle) []record.Bundle { return append(b[:2], other[2]) },
		"foreign and renamed": func(b []record.Bundle) []record.Bundle {
			b[2].Run.Started = other[2].Run.Started
			return b
		},
		"given another's steps": func(b []record.Bundle) []record.Bundle {
			b[1].Steps, b[2].Steps = b[2].Steps, b[1].Steps
			return b
		},
		"passed off as solo": func(b []record.Bundle) []record.Bundle {
			b[0].Run.Seat = nil
			return b[:1]
		},
		"said to be out": func(b []record.Bundle) []record.Bundle {
			b[1].Steps[1].Plan.Out, b[1].Run.Totals.Decisions = true, 1
			return b
		},
	} {
		if s.difference(forge(s.stored())) == "" {
			t.Errorf("a seat is %s, and the match verifies", name)
		}
	}
}
