package stage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/record"
)

// overlayVerdicts is the most verdicts that the overlay lists.
const overlayVerdicts = 5

// section and line are the overlay's content, as page/stage.d.ts has it.
type section struct {
	Title string `json:"title"`
	Lines []line `json:"lines"`
}

type line struct {
	Text string `json:"text"`
	Tone string `json:"tone"`
}

func planSections(step record.Step) []section {
	choice := section{Title: fmt.Sprintf("Decision %d, tick %d", step.Index, step.Offer.Tick)}
	for _, action := range step.Plan.Actions {
		choice.Lines = append(choice.Lines, line{cmp.Or(action.Label, action.ID), "plain"})
	}
	if len(choice.Lines) == 0 {
		choice.Lines = []line{{"No orders", "plain"}}
	}
	if step.Plan.Fallback {
		choice.Lines = append(choice.Lines, line{"A fallback: the agent gave no valid answer", "bad"})
	}
	if step.Plan.Claim == "" {
		return []section{choice}
	}
	return []section{choice, {"Claim (unverified)", []line{{step.Plan.Claim, "claim"}}}}
}

func verdictSection(step record.Step) section {
	s := section{Title: fmt.Sprintf("Verdict after decision %d", step.Index)}
	for _, check := range step.Outcome.Checks {
		if !check.OK {
			s.Lines = append(s.Lines, line{fmt.Sprintf("Check %q failed: %s", check.Name, check.Detail), "bad"})
		}
	}
	if len(s.Lines) == 0 {
		s.Lines = []line{{fmt.Sprintf("All %d checks hold", len(step.Outcome.Checks)), "good"}}
	}
	all, shown := step.Outcome.Verdicts, 0
	for i, v := range all {
		superseded := slices.ContainsFunc(all[i+1:], func(later record.Verdict) bool { return later.Step == v.Step && later.Slot == v.Slot })
		if superseded || shown == overlayVerdicts {
			continue
		}
		tone := map[record.State]string{record.Completed: "good", record.Unsuccessful: "bad", record.Destroyed: "bad"}[v.State]
		s.Lines = append(s.Lines, line{fmt.Sprintf("%s %s: %s", v.Action, v.State, v.Evidence), cmp.Or(tone, "plain")})
		shown++
	}
	return s
}
