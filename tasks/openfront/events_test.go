package openfront_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// island has three rich seats on one island, and nobody else.
func island(interval int) scenario.Scenario {
	s := rich(scenario.Full)
	s.Nations, s.Bots, s.Seats, s.Interval, s.Minutes = 0, 0, 3, interval, 60
	s.Spawns = []scenario.Point{{X: 74, Y: 638}, {X: 207, Y: 597}, {X: 180, Y: 575}}
	return s
}

func (tb *table) has(kind string) func() bool {
	return func() bool {
		return slices.ContainsFunc(tb.seen[0].Events, func(e menu.Event) bool { return e.Kind == kind })
	}
}

// told fails unless the first seat's observation has an event, and its prompt the words.
func (tb *table) told(kind, words string) {
	tb.t.Helper()
	if !tb.has(kind)() || !regexp.MustCompile(words).MatchString(tb.text[0]) {
		tb.t.Errorf("want %s and %q, got %+v in:\n%s", kind, words, tb.seen[0].Events, tb.text[0])
	}
}

// arrives waits for the one threat to the first seat to end, which it must do when it was said to.
func (tb *table) arrives() {
	tb.t.Helper()
	due := tb.seen[0].ElapsedSeconds + float64(tb.seen[0].Threats[0].ArrivesInSeconds)
	tb.until("arrived", func() bool { return tb.seen[0].Threats == nil })
	if late := tb.seen[0].ElapsedSeconds - due; late < -1 || late > 1 {
		tb.t.Errorf("it was due at %g s, and gone at %g s", due, tb.seen[0].ElapsedSeconds)
	}
}

// The second seat does to the first all that a rival can.
func TestEachKindOfEventIsInTheNextObservation(t *testing.T) {
	tb := sit(t, open(t, gametest.Spec(gametest.Real(t), island(10))))
	tb.does(1, "alliance:request:p3")
	tb.does(2, "alliance:accept:p2")
	if tb.has(engine.AllianceFormed)() {
		t.Error("the game does not announce the alliances of others")
	}
	tb.does(1, "alliance:request:p1")
	tb.does(0, "alliance:accept:p2")
	tb.told(engine.AllianceFormed, `(?s)your ally with \d+ s left, allied with p3.*p2 and you allied`)
	tb.does(1, "give-gold:p1:25")
	tb.told(engine.Gift, `p2 gave you 7\d{7} gold`)
	tb.play("expand")
	tb.does(1, "give-troops:p1")
	tb.told(engine.Gift, `p2 gave you \d+ troops`)
	tb.does(1, "alliance:break:p3")
	tb.told(menu.Traitor, `(?s)a traitor, broke 1 alliance.*p2 betrayed an ally`)
	tb.does(1, "alliance:break:p1")
	tb.told(engine.Betrayal, "p2 broke the alliance with you")

	tb.until("beside p3", func() bool { return tb.offered(1, "attack:p3") != "" }, "expand:neutral:25", "expand:neutral:50")
	tb.play("", "attack:p3")
	tb.told(engine.Eliminated, "p3 was eliminated")
	tb.until("ashore", func() bool { return tb.offered(1, "boat:p1") != "" && tb.offered(1, "attack:p1") != "" }, "expand:neutral:25", "expand:neutral:25")
	tb.does(1, "boat:p1:25")
	tb.told(engine.BoatLaunched, `(?s)On its way to you: p2's boat with \d+ arrives in \d+ s.*p2 sent a boat with \d+ at you`)
	tb.does(1, "recall")
	tb.told(engine.BoatTurnedBack, "p2's boat turned back")
	tb.does(1, "boat:p1:25")
	tb.arrives()
	tb.told(engine.BoatLanded, `p2 landed \d+ troops`)
	tb.told(menu.LandLost, `p2 took \d+ of your tiles`)

	tb.does(0, "build:front:City")
	tb.until("captured", tb.has(engine.UnitCaptured), "", "attack:p1:25")
	tb.told(engine.UnitCaptured, "p2 captured 1 City from you")
	tb.until("at peace", func() bool { return len(tb.seen[0].Self.IncomingAttacks) == 0 }, "", "retreat")
	tb.does(0, "build:Defense Post:p2")
	tb.until("fortified", func() bool {
		return tb.seen[1].Opponents[0].TheirFortifiedPercent*tb.seen[0].Opponents[0].YourFortifiedPercent > 0
	})
	tb.does(0, "build:Factory")
	tb.does(1, "build:Missile Silo")
	tb.does(1, "nuke:Atom Bomb:p1")
	tb.told(engine.NukeLaunched, `(?s)On its way to you: p2's Atom Bomb arrives in \d+ s.*p2 launched 1 Atom Bomb at you`)
	if strings.Contains(tb.text[0], "owns 1 Atom Bomb") {
		t.Error("a bomb in flight reads as a stockpile")
	}
	tb.arrives()
	tb.told(engine.NukeHit, "p2 hit you with 1 Atom Bomb")
	tb.told(engine.UnitDestroyed, "p2 destroyed 1 Factory belonging to you")
	tb.told(menu.LandLost, `(?s)not counting \d+ of fallout.*\d+ of your tiles became fallout`)

	tb.does(0, "build:SAM Launcher")
	tb.until("guarded", func() bool { return tb.seen[0].Self.Units[engine.SAMLauncher] > 0 })
	if !regexp.MustCompile(`nuke:Atom Bomb:p1 .*in range of a SAM`).MatchString(tb.text[1]) {
		t.Errorf("the SAM is not in:\n%s", tb.text[1])
	}
	tb.does(1, "nuke:Atom Bomb:p1")
	tb.until("stopped", func() bool { return tb.seen[0].Threats == nil })
	tb.told(engine.NukeStopped, "1 Atom Bomb of p2 never arrived")
	tb.does(0, "build:Port")
	tb.does(0, "build:Warship")
	tb.until("sunk", tb.has(engine.BoatSunk), "", "boat:p1")
	tb.told(engine.BoatSunk, "p2's boat was sunk")
	if !regexp.MustCompile(`(?s)p1 destroyed \d boat belonging to you.*boat:p1\S+ \(\d+ s at sea.*passes Warships of p1\)`).MatchString(tb.text[1]) {
		t.Errorf("the boat's owner reads:\n%s", tb.text[1])
	}

	results, err := tb.session.Result(t.Context())
	check(t, err)
	for seat, want := range []record.Alliances{{Made: 1}, {Made: 2, Broken: 2}, {Made: 1}} {
		if got := *results[seat].Match.Alliances; got != want {
			t.Errorf("seat %d has the alliances %+v, not %+v", seat, got, want)
		}
	}
}

func TestWhatLapsesBetweenTwoDecisionsIsTold(t *testing.T) {
	tb := sit(t, open(t, gametest.Spec(gametest.Real(t), island(1200))))
	tb.play("alliance:request:p3", "alliance:request:p1", "alliance:request:p1")
	tb.told(engine.AllianceRequest, "p2 asked to ally, and the request lapsed")
	tb.until("over", func() bool { return len(tb.seen[0].Self.Allies) == 0 })
	tb.told(engine.AllianceExpired, "the alliance of (you and p3|p3 and you) ran out")
	results, err := tb.session.Result(t.Context())
	check(t, err)
	if got := *results[0].Match.Alliances; got != (record.Alliances{Made: 1, Kept: 1}) {
		t.Errorf("alliances = %+v", got)
	}
}
