package viewer

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ofb-project/ofb/record"
)

// engineTroops is how many the engine counts for each troop that the game shows.
const engineTroops = 10

var (
	troopPhrase = regexp.MustCompile(`\d[\d,.]* troops|troops fell from \d[\d.]* to \d+(\.\d+)?`)
	troopFigure = regexp.MustCompile(`\d[\d,.]*`)
)

// inShownTroops rewords what the published harness wrote, which counts the engine's troops:
// its own runs' labels and evidence, and the labels that a fork took from them.
func inShownTroops(b record.Bundle) record.Bundle {
	published := b.Run.Origin == record.FromPublished
	for _, step := range b.Steps {
		for i := 0; published && i < len(step.Offer.Menu); i++ {
			reword(&step.Offer.Menu[i].Label)
		}
		for i := 0; published && step.Outcome != nil && i < len(step.Outcome.Verdicts); i++ {
			reword(&step.Outcome.Verdicts[i].Evidence)
		}
		for i := 0; step.Plan != nil && i < len(step.Plan.Actions); i++ {
			if a := &step.Plan.Actions[i]; published || step.Index < b.Run.Inherited() && quotesIntent(*a) {
				reword(&a.Label)
			}
		}
	}
	return b
}

func quotesIntent(a record.Action) bool {
	var intent struct{ Troops float64 }
	return json.Unmarshal(a.Intent, &intent) == nil && strings.Contains(a.Label, " "+humanize.Comma(int64(intent.Troops))+" troops")
}

func reword(text *string) {
	*text = troopPhrase.ReplaceAllStringFunc(*text, func(phrase string) string {
		return troopFigure.ReplaceAllStringFunc(phrase, func(figure string) string {
			troops, err := strconv.ParseFloat(strings.ReplaceAll(figure, ",", ""), 64)
			if err != nil {
				return figure
			}
			return humanize.Comma(int64(troops / engineTroops))
		})
	})
}
