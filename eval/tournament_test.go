package eval_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/verify"
)

// heat is a race for each seat, side by side.
type heat struct {
	race
	lanes []*race
}

func (h *heat) Open(context.Context, *browser.Browser) (tasks.Session, error) {
	opened := &heat{}
	for range h.lanes {
		opened.lanes = append(opened.lanes, &race{mishap: h.mishap})
	}
	return opened, nil
}

func inLanes[T any](h *heat, each func(int, *race) ([]T, error)) (all []T, err error) {
	for i, lane := range h.lanes {
		one, laneErr := each(i, lane)
		all, err = append(all, one...), errors.Join(err, laneErr)
	}
	return all, err
}

func (h *heat) Next(ctx context.Context) ([]tasks.Turn, error) {
	return inLanes(h, func(_ int, lane *race) ([]tasks.Turn, error) { return lane.Next(ctx) })
}

func (h *heat) Play(ctx context.Context, plans []record.Plan) ([]record.Outcome, error) {
	return inLanes(h, func(i int, lane *race) ([]record.Outcome, error) { return lane.Play(ctx, plans[i:i+1]) })
}

func (h *heat) Result(ctx context.Context) ([]record.Result, error) {
	return inLanes(h, func(_ int, lane *race) ([]record.Result, error) { return lane.Result(ctx) })
}

func newTournament(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, goes)
	r.Registry.Agents[0].Prepare, r.Registry.Agents[0].CheckCap = nil, nil
	r.Registry.Tasks[0] = tasks.Kind{
		New: func(_ context.Context, spec record.Spec) (tasks.Task, error) {
			mishap := func() error { return r.mishap(r.verified.Add(1)) }
			return &heat{race{mishap: mishap}, make([]*race, gjson.GetBytes(spec.Settings, "seats").Int())}, nil
		},
		Scenario: func(name, _ string, _ record.Machine) (tasks.Scenario, error) {
			return tasks.Scenario{Name: name, Seed: "SEED", Settings: func(seed string) (json.RawMessage, error) { return sjson.SetBytes(nil, "seed", seed) }}, nil
		},
		Seated: func(settings json.RawMessage, n int) (json.RawMessage, error) {
			return sjson.SetBytes(settings, "seats", n)
		},
	}
	return r
}

// versus is a suite of two seats, in which the conditions differ in their temperature.
func (r *rig) versus(names string) suite.Suite {
	s := suite.Suite{Name: "e", Scenarios: []string{"s"}, Seats: 2}
	for _, name := range names {
		s.Conditions = append(s.Conditions, suite.Condition{
			Name: string(name), Model: modeltest.ModelName, BaseURL: r.server.URL(), Temperature: new(float64(name-'a') / 10),
			InputPrice: new(1.0), OutputPrice: new(1.0),
		})
	}
	return s
}

func (r *rig) planOf(s suite.Suite) eval.Plan {
	r.t.Helper()
	plan, err := r.Plan(r.t.Context(), s, suite.Condition{})
	if err != nil {
		r.t.Fatal(err)
	}
	return plan
}

// wantScored checks each row's trials, which are all scored, and the number of stored runs.
func (r *rig) wantScored(stored int, trials ...int) report.Report {
	r.t.Helper()
	runs, runsErr := r.Store.Runs(store.Filter{})
	got, err := report.Load(r.Store, "e")
	if err := errors.Join(runsErr, err); err != nil || len(runs) != stored ||
		!slices.EqualFunc(got.Rows, trials, func(row report.Row, n int) bool { return row.Scored == n && row.Planned == n }) {
		r.t.Fatalf("%d runs, want %d; want %v trials in %+v (%v)", len(runs), stored, trials, got.Rows, err)
	}
	return got
}

func TestAConditionJoinsATournamentAndNothingIsPlayedAgain(t *testing.T) {
	r := newTournament(t)
	for range 2 {
		r.mustRun(r.planOf(r.versus("ab")))
		r.wantScored(4, 2, 2)
	}
	r.mustRun(r.planOf(r.versus("ac"))) // b is not asked for, and stays in the fit
	if got := r.wantScored(8, 4, 2, 2); slices.ContainsFunc(got.Ratings, func(one report.Rating) bool { return one.Rating == nil }) || len(got.Ratings) != 3 {
		t.Errorf("got %+v", got.Ratings)
	}
	all := r.planOf(r.versus("cba"))
	if o, err := r.Outline(all); err != nil || o.Trials != 12 || o.ToPlay != 4 || o.Matches != 2 {
		t.Errorf("b has yet to meet c, and the outline is %+v (%v)", o, err)
	}
	r.mustRun(all)
	if r.wantScored(12, 4, 4, 4); r.calls() != 12*raceSteps {
		t.Errorf("%d calls", r.calls())
	}

	// A condition that changes takes its matches with it, and no others.
	changed := r.versus("ab")
	changed.Conditions[1].Temperature = new(0.9)
	wantError(t, r.Run(t.Context(), r.planOf(changed)), record.ErrInput, "b has changed")
	r.Approve = func(context.Context, eval.Outline) error { return nil }
	r.mustRun(r.planOf(changed))
	r.wantScored(16, 4, 2, 2)
}

func TestTheEvaluationsCapPausesAMatchAndAFaultResumesIt(t *testing.T) {
	r := newTournament(t)
	r.Jobs, r.MaxCostUSD = 1, 0.003
	wantError(t, r.Run(t.Context(), r.planOf(r.versus("ab"))), guard.ErrShared, "0 of 4 trials are scored")
	if r.calls() == 0 {
		t.Fatal("the cap let nothing be played")
	}
	r.MaxCostUSD = 0
	r.mishap = func(n int64) error { return map[int64]error{9: errors.New("the game's server is gone")}[n] }
	r.mustRun(r.planOf(r.versus("ab")))
	if got := r.wantScored(4, 2, 2); r.calls() != 4*raceSteps || got.Rows[0].Setbacks != 1 || got.Total.Wins != 4 {
		t.Errorf("%d calls, %d setbacks and %d wins", r.calls(), got.Rows[0].Setbacks, got.Total.Wins)
	}
}

func TestASeatThatSpendsItsBudgetIsScored(t *testing.T) {
	r := newTournament(t)
	plan := r.planOf(r.versus("ab"))
	for i, u := range plan.Units {
		if u.Trial.Condition == "b" {
			plan.Units[i].Spec.Limits.MaxTokens = 1 // planning would refuse so little
		}
	}
	r.mustRun(plan)
	if got := r.wantScored(4, 2, 2); got.HeadToHead[0].Ahead != 2 || !strings.Contains(strings.Join(got.Notes, "\n"), "b (practice): In 2 of 2 seats it spent") {
		t.Errorf("got %+v and %q", got.HeadToHead, got.Notes)
	}
}

func TestShardsShareOutWholeMatches(t *testing.T) {
	r := newTournament(t)
	s := r.versus("ab")
	s.Seeds = 1
	for i := range 2 {
		r.Shard = eval.Shard{Index: 2 - i, Count: 2}
		plan := r.planOf(s)
		if r.mustRun(plan); len(plan.Units) != 4 {
			t.Errorf("shard %s has %d trials", r.Shard, len(plan.Units))
		}
	}
	r.wantScored(8, 4, 4)
}

func TestASeatFiledUnderAnotherTrialFailsVerification(t *testing.T) {
	r := newTournament(t)
	plan := r.planOf(r.versus("abc"))
	r.mustRun(plan)
	check := func(plan record.Evaluation, change func([]record.Run)) error {
		runs, err := r.Store.Runs(store.Filter{})
		change(runs)
		rules := verify.NewPlan(plan)
		for _, run := range runs {
			err = errors.Join(err, rules.Check(run))
		}
		return errors.Join(err, rules.Err)
	}
	if err := check(plan.Evaluation, func([]record.Run) {}); err != nil {
		t.Fatal(err)
	}
	for i := range plan.Units {
		for _, other := range plan.Units {
			own := ""
			if err := check(plan.Evaluation, func(runs []record.Run) { own, runs[i].Trial = runs[i].Trial.ID, &other.Trial }); err == nil && own != other.Trial.ID {
				t.Errorf("the run of trial %s passes as that of %+v", own, other.Trial)
			}
		}
	}
	wantError(t, check(plan.Evaluation, func(runs []record.Run) { runs[0].Trial.ID = "lost" }), nil, "is filed under")
	wantError(t, check(plan.Evaluation, func(runs []record.Run) { runs[0].Trial.ID, runs[0].Trial.Lineup = "lost", "x y" }), nil, "different line-ups")
	wantError(t, check(plan.Evaluation, func(runs []record.Run) { runs[0].Seat = nil }), nil, "number of seats")
	plan.Evaluation.Cells[0].Trials = plan.Evaluation.Cells[0].Trials[1:]
	wantError(t, verify.NewPlan(plan.Evaluation).Err, nil, "lacks the trial of a seat")
}

func TestATournamentThatCannotBePlayedSaysWhy(t *testing.T) {
	r := newTournament(t)
	uneven, short := r.versus("ab"), r.versus("ab")
	uneven.Conditions[0].Trials, short.Conditions[0].MaxDecisions = 2, new(1)
	for want, s := range map[string]suite.Suite{"two conditions or more": r.versus("a"), "give `trials` to the suite": uneven, "shorten the scenario": short} {
		_, err := r.Plan(t.Context(), s, suite.Condition{})
		wantError(t, err, record.ErrInput, want)
	}
}
