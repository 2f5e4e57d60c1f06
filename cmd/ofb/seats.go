package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/record"
)

// newRuns returns a run for each agent that the flags seat in spec's match: those of --seat, or else one.
func (a *app) newRuns(spec record.Spec) (runs []record.Run, err error) {
	if a.seats == nil {
		if n := gjson.GetBytes(spec.Settings, "seats").Int(); n > 1 {
			return nil, record.BadInput("the scenario has %d seats: name the agent of each with --seat", n)
		}
		err = a.applyCondition(&spec)
		return []record.Run{{Spec: spec}}, err
	}
	spec.Mode = cmp.Or(a.condition.Mode, spec.Mode)
	if spec.Settings, err = a.job.Registry.Seated(spec, len(a.seats)); err != nil {
		return nil, err
	}
	conditions, err := a.seatConditions(a.seats)
	for i, c := range conditions {
		runs = append(runs, record.Run{Spec: spec})
		if err := c.Apply(a.job.Registry, &runs[i].Spec); err != nil {
			return nil, fmt.Errorf("seat %d: %w", i+1, err)
		}
	}
	return runs, cmp.Or(err, checkPeople(runs))
}

// seatConditions shares the flags out among agents. Only OpenRouter has providers, so elsewhere an @ is part of a model's name.
func (a *app) seatConditions(agents []string) ([]suite.Condition, error) {
	c := a.condition
	return c.Seats(agents, model.API(record.Model{API: c.API, BaseURL: cmp.Or(c.BaseURL, a.env("OFB_BASE_URL"))}) == record.OpenRouter)
}

func isPerson(run record.Run) bool { return run.Spec.Agent == baselines.HumanName }

func checkPeople(runs []record.Run) error {
	if first := slices.IndexFunc(runs, isPerson); first >= 0 && slices.ContainsFunc(runs[first+1:], isPerson) {
		return record.BadInput("only one seat can be human: two people at one terminal would see each other's picks")
	}
	return nil
}

// swaps reads a fork's --seat, for a match of n seats: N=AGENT for some of them, or an AGENT for each.
func (a *app) swaps(n int) (map[int]suite.Condition, error) {
	if a.seats == nil {
		return nil, nil
	}
	if n == 1 {
		return nil, record.BadInput("--seat is for a shared match, and this one had one agent: use --agent or --model")
	}
	var seats []int
	var agents []string
	for i, given := range a.seats {
		head, agent, _ := strings.Cut(given, "=")
		number, err := strconv.Atoi(head)
		if err != nil && len(a.seats) == n {
			number, agent = i+1, given
		}
		if number < 1 || number > n || agent == "" || slices.Contains(seats, number-1) {
			return nil, record.BadInput("--seat %.80q: give N=AGENT once for each seat to swap, with N from 1 to %d, or an AGENT for all %[2]d", given, n)
		}
		seats, agents = append(seats, number-1), append(agents, agent)
	}
	conditions, err := a.seatConditions(agents)
	swaps := map[int]suite.Condition{}
	for i, c := range conditions {
		swaps[seats[i]] = c
	}
	return swaps, err
}

// audience says which seats the person in front of a match is shown. The zero value is an onlooker, who sees all.
type audience struct {
	// seat is the one in the window's overlay. With only, nothing is shown of any other.
	seat int
	only bool
}

// audienceOf keeps a person who plays from seeing what their rivals plan, note and whisper.
func audienceOf(runs []record.Run) audience {
	seat := slices.IndexFunc(runs, isPerson)
	return audience{max(seat, 0), seat >= 0}
}

func (a audience) sees(seat record.Seat) bool { return !a.only || seat.Index == a.seat }

// last reports whether seat is the last that is shown of a step.
func (a audience) last(seat record.Seat) bool {
	if a.only {
		return seat.Index == a.seat
	}
	return seat.Index == seat.Of-1
}
