package baselines

import (
	"context"
	"fmt"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/review"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// searchTries is how many other lines of play search tries in a match, evenly over its decisions.
const searchTries = 48

var searchKind = FromMenus(harness.AgentKind{
	Name: record.Ceiling, Protocol: record.Protocol{"expert": expert.Version, "search": 1}, Audit: bare,
	New: func(_ context.Context, spec record.Spec, _ tasks.Kind) (tasks.Agent, error) {
		s, err := scenario.Of(spec)
		switch {
		case spec.Task != openfront.Name:
			return nil, record.BadInput("search needs a match to look ahead in, and a %s has none", spec.Task)
		case err != nil:
			return nil, err
		case s.Shared():
			return nil, record.BadInput("search sees the future, so it is a ceiling and never a rival: it takes no seat in a shared match")
		}
		return search{expert.New(0), s.Decisions()}, nil
	},
})

// search follows the best line that it has played to the end of the match, and keeps trying others from where it stands.
// The engine is deterministic, so it gets what it saw, which is never less than expert gets.
type search struct {
	tasks.Agent
	decisions int
}

// line is a way to finish a match: a variation of the expert, and what that comes to.
type line struct {
	variation uint64
	score     float64
	// end is the number of decisions that the match then has.
	end int
}

// lineWords are search's strategy, and all that it remembers: so a resumed run plays on alike.
const lineWords = "Follow the expert's variation %d, which scores %f in %d decisions."

func (s search) Foresee(ctx context.Context, p *harness.Position, spec record.Spec, q *tasks.Question) (record.Attempt, error) {
	playout := review.Playout{Specs: []record.Spec{spec}, Player: expert.New}
	var best line
	var first []string
	try := func(variation uint64, pick []string) error {
		limit := 0
		if best.score >= record.ConquestScore { // only a quicker one is better
			limit = max(1, best.end-q.Step)
		}
		run, err := playout.Play(ctx, p, q.Step, pick, variation, limit)
		if err == nil && (best.end == 0 || *run.Score() > best.score+1e-6) {
			best, first = line{variation, *run.Score(), run.Inherited() + run.Totals.Decisions}, pick
		}
		return err
	}
	if own := p.Parent()[0]; q.Step > own.Run.Inherited() {
		_, _ = fmt.Sscanf(own.Steps[q.Step-1].Plan.Claim, lineWords, &best.variation, &best.score, &best.end) // or it starts anew
	}
	if best.end == 0 {
		if err := try(0, nil); err != nil {
			return record.Attempt{}, err
		}
	}
	for n := searchTries * q.Step / s.decisions; n < searchTries*(q.Step+1)/s.decisions; n++ {
		variation, pick := uint64(n+1), []string(nil)
		if n%2 == 1 { // every other line begins with a pick that the expert would not make
			advised, err := review.Advice(ctx, expert.New(variation), q)
			if err != nil {
				return record.Attempt{}, err
			}
			others := review.Alternatives(q, advised)
			pick = others[draws("search")(q).IntN(len(others))]
		}
		if err := try(variation, pick); err != nil {
			return record.Attempt{}, err
		}
	}
	var err error
	if first == nil {
		first, err = review.Advice(ctx, expert.New(best.variation), q)
	}
	if err != nil {
		return record.Attempt{}, err
	}
	return tasks.Pick{Strategy: fmt.Sprintf(lineWords, best.variation, best.score, best.end), Action1: first[0], Action2: first[1]}.Attempt(), nil
}
