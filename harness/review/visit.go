package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

const (
	// leastGap is the smallest lead over the run's own pick that earns another continuation.
	leastGap = 0.25
	// adviceTries is how many continuations the expert's own pick gets, however the first went: it is the likeliest to be better.
	adviceTries = 3
	// glances is how many of them make a horizon.
	glances = 6
)

// visit adds to what is known of one decision.
type visit struct {
	Reviewer
	record.Reviewed
	position *harness.Position
	schedule *schedule
	turn     turn
	// least is when it had done with its first pick.
	least time.Time
}

// run tries one more pick, and others while its turn lasts.
func (v *visit) run(ctx context.Context) (err error) {
	t := v.turn
	if v.Picks != nil { // the position has found an earlier try void
		if err := v.schedule.note(t, t.before); err != nil {
			return err
		}
	}
	v.Reviewed, v.least = t.before, time.Time{}
	v.Picks = slices.Clone(v.Picks)
	for i := range v.Picks {
		v.Picks[i].Scores = slices.Clip(v.Picks[i].Scores)
	}
	if v.Picks == nil {
		if err = v.list(ctx); err == nil {
			err = v.playOn(ctx, 0)
		}
	}
	for more := true; more && err == nil; more = open(v.Reviewed) && time.Now().Before(t.until) && time.Now().Before(t.end) {
		err = v.challenge(ctx)
		v.least = cmp.Or(v.least, time.Now())
	}
	return err
}

// challenge takes up the next pick, unless one is still being checked, and checks for as long as a pick stays ahead.
func (v *visit) challenge(ctx context.Context) (err error) {
	switch {
	case unchecked(v.Reviewed) > 0:
	case adviceOpen(v.Reviewed):
		for err == nil && adviceOpen(v.Reviewed) {
			err = v.playOn(ctx, 1)
		}
	case untried(v.Reviewed) > 0:
		if err = v.glance(ctx); err == nil {
			err = v.playOn(ctx, untried(v.Reviewed))
		}
	}
	for pick := unchecked(v.Reviewed); err == nil && pick > 0 && time.Now().Before(v.turn.end); pick = unchecked(v.Reviewed) {
		err = v.playOn(ctx, pick)
	}
	return err
}

// adviceOpen reports whether the expert's pick is not the run's, and has been screened but lacks its tries.
func adviceOpen(d record.Reviewed) bool {
	return len(d.Picks) > 1 && d.Picks[1].Advised && d.Picks[1].Scores != nil && len(d.Picks[1].Scores) < adviceTries
}

// open reports whether more is to be learnt of a decision.
func open(d record.Reviewed) bool { return unchecked(d) > 0 || adviceOpen(d) || untried(d) > 0 }

// untried returns the first pick that has not been played on, or 0.
func untried(d record.Reviewed) int {
	return max(0, slices.IndexFunc(d.Picks, func(p record.Valued) bool { return p.Scores == nil }))
}

// unchecked returns a pick that is ahead of the run's own, and of any proven better one, and lacks continuations; or 0.
func unchecked(d record.Reviewed) int {
	least := leastGap
	if d.Mistake {
		least = d.Loss
	}
	for i, p := range d.Picks {
		if gap, _ := d.Gap(i); gap > least && len(p.Scores) < record.Continuations {
			return i
		}
	}
	return 0
}

// playOn gives a pick its next continuation, and the run's own too if it lacks that one.
func (v *visit) playOn(ctx context.Context, pick int) error {
	if pick > 0 && len(v.Picks[0].Scores) == len(v.Picks[pick].Scores) {
		if err := v.playOn(ctx, 0); err != nil {
			return err
		}
	}
	score, err := v.play(ctx, pick, len(v.Picks[pick].Scores), v.Horizon)
	if err != nil {
		return err
	}
	v.Picks[pick].Scores = append(v.Picks[pick].Scores, score)
	return v.note()
}

// note keeps the decision as it stands, once its own pick has met another or can meet none.
func (v *visit) note() error {
	if v.Judge(); v.Tried() == 0 && len(v.Picks) > 1 {
		return nil
	}
	return v.schedule.note(v.turn, v.Reviewed)
}

// play returns the score some decisions after a pick. The run's own is replayed from its record, which checks the checkpoint.
func (v *visit) play(ctx context.Context, pick, continuation, decisions int) (float64, error) {
	at, forced := v.Decision, v.Picks[pick].Pick
	if pick == 0 {
		at, forced, decisions = at+1, nil, decisions-1
	}
	run, err := v.Play(ctx, v.position, at, forced, uint64(continuation), decisions)
	if err != nil {
		return 0, err
	}
	v.schedule.ticks.Add(int64(run.Result.Match.Ticks - v.Tick))
	return *run.Score(), nil
}
