package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
)

// sentences has the words for each kind of event. BY, TO, N and UNIT stand for its fields, and NUKES for N of the UNIT.
var sentences = map[string]string{
	engine.Betrayal:        "BY broke the alliance with TO",
	menu.Traitor:           "BY betrayed an ally",
	engine.AllianceRequest: "BY asked to ally, and the request lapsed",
	engine.AllianceFormed:  "BY and TO allied",
	engine.AllianceExpired: "the alliance of BY and TO ran out",
	engine.Gift:            "BY gave you N UNIT",
	engine.BoatLaunched:    "BY sent a boat with N at you",
	engine.BoatLanded:      "BY landed N troops",
	engine.BoatSunk:        "BY's boat was sunk",
	engine.BoatTurnedBack:  "BY's boat turned back",
	engine.NukeLaunched:    "BY launched NUKES at you",
	engine.NukeHit:         "BY hit you with NUKES",
	engine.NukeStopped:     "NUKES of BY never arrived",
	engine.UnitCaptured:    "BY captured N UNIT from TO",
	engine.UnitDestroyed:   "BY destroyed N UNIT belonging to TO",
	engine.Eliminated:      "BY eliminated TO",
	menu.LandLost:          "BY took N of your tiles",
}

// unsigned has the words for events that nobody is known to have done.
var unsigned = map[string]string{
	engine.UnitDestroyed: "you lost N UNIT",
	engine.Eliminated:    "TO was eliminated",
	menu.LandLost:        "N of your tiles became fallout",
}

func writeEvents(w *strings.Builder, seen menu.Observation) {
	name := func(id string) string { return cmp.Or(when(id == seen.Self.ID, "you"), id) }
	writeList(w, "Since your last decision", seen.Events, func(e menu.Event) string {
		sentence := sentences[e.Kind]
		if e.By == "" {
			sentence = unsigned[e.Kind]
		}
		return strings.NewReplacer("BY", name(e.By), "TO", name(e.To), "NUKES", english.Plural(int(e.Amount), e.Unit, ""), "UNIT", strings.Replace(e.Unit, engine.Transport, "boat", 1), "N", fmt.Sprint(e.Amount)).Replace(sentence)
	})
}
