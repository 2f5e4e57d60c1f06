package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
)

// evalLogEvery is the time between lines of progress where there is no terminal.
const evalLogEvery = 30 * time.Second

// evalProgress tells stderr how an evaluation is going: a line for each match
// that ends, and between them one that a terminal overwrites.
type evalProgress struct {
	app    *app
	logged time.Time
}

func newEvalProgress(a *app) *evalProgress { return &evalProgress{a, time.Now()} }

func (p *evalProgress) show(e eval.Event) {
	var conditions, scores []string
	for _, u := range e.Seats {
		conditions = append(conditions, u.Trial.Condition)
	}
	for _, run := range e.Runs {
		scores = append(scores, scoreText(run))
	}
	first := e.Seats[0]
	which := strings.TrimPrefix(fmt.Sprintf("%s, trial %d", first.Seed, first.Trial.Repeat), ", ")
	match := console.OneLine(fmt.Sprintf("%s on %s (%s)", strings.Join(conditions, " v "), first.Scenario, which))
	switch {
	case e.Note != "":
		p.app.Notef("%s: %s", match, console.OneLine(e.Note))
	case !e.Ended || errors.Is(e.Err, record.ErrInterrupted):
	case e.Err != nil:
		p.app.Notef("[%s] %s: not scored: %s", standingText(e), match, console.OneLine(e.Err.Error()))
	case len(e.Runs) > 1:
		p.app.Notef("[%s] %s: scores %s, run %s", standingText(e), match, strings.Join(scores, ", "), e.Runs[0].ID)
	case e.Runs[0].Score() != nil:
		p.app.Notef("[%s] %s: score %s, %s, run %s", standingText(e), match, scores[0], resultText(e.Runs[0]), e.Runs[0].ID)
	default:
		p.app.Notef("[%s] %s: %s, run %s", standingText(e), match, resultText(e.Runs[0]), e.Runs[0].ID)
	}
	if len(e.Playing) == 0 {
		return
	}
	playing := make([]string, len(e.Playing))
	for i, m := range e.Playing {
		playing[i] = fmt.Sprintf("%s %d/%d", m.Scenario, m.Decisions, m.Likely.Decisions)
	}
	line := fmt.Sprintf("[%s] playing %s", standingText(e), strings.Join(playing, ", "))
	if !p.app.Status(line) && time.Since(p.logged) >= evalLogEvery {
		p.app.Note(console.OneLine(line))
		p.logged = time.Now()
	}
}

func standingText(e eval.Event) string {
	text := fmt.Sprintf("%d/%d", e.Done, e.Total)
	if e.Spent != (record.Usage{}) {
		text += ", " + costText(e.Spent)
	}
	if left := e.Left.Round(time.Second); left > 0 {
		text += fmt.Sprintf(", %s left", left)
	}
	return text
}
