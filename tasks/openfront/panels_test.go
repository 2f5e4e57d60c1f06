package openfront_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

// panels are the words of the client's overlay and panel on a player, and the attitude that its smiley shows.
type panels struct {
	Overlay, Panel []string
	Smiley         int
}

// figure reads a number as the client shortens it, with how much it may have cut off.
func figure(text string) (n, cut float64) {
	digits := strings.TrimRight(text, "KM")
	n, _ = strconv.ParseFloat(digits, 64)
	_, decimals, _ := strings.Cut(digits, ".")
	scale := map[string]float64{"": 1, "K": 1e3, "M": 1e6}[text[len(digits):]]
	return n * scale, scale / math.Pow10(len(decimals))
}

func after(words []string, label string) string { return words[slices.Index(words, label)+1] }

var rivalRow = regexp.MustCompile(`(?m)^(p\d+) ([^:]+): \d+ \([\d.]+%\), (\d+)/(\d+), (\d+); (.* of you.*)$`)

// compareRow holds a rival's row of the prompt to the panels, and returns the kinds of fact that it has.
func compareRow(t *testing.T, row []string, names map[string]string, shown panels) (facts []string) {
	find := func(fact, pattern, otherwise string) string {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(row[6]); m != nil {
			facts = append(facts, fact)
			return m[1]
		}
		return otherwise
	}
	same := func(what string, said, drawn any) {
		if fmt.Sprint(said) != fmt.Sprint(drawn) {
			t.Errorf("%s is %v in the prompt and %v in the game:\n%s\n%v", what, said, drawn, row[0], shown)
		}
	}
	// The overlay has gold, an arrow, the troops out attacking, troops and their most; and last, six kinds of unit.
	for i, said := range map[int]string{0: row[5], 2: find("attacks", `(\d+) more out`, "0"), 3: row[3], 4: row[4]} {
		n, _ := strconv.ParseFloat(said, 64)
		drawn, cut := figure(shown.Overlay[i])
		same(fmt.Sprintf("that figure %d, %s, is %s", i, said, shown.Overlay[i]), n >= drawn-1e-6 && n < drawn+cut+1e-6, true)
	}
	for i, unit := range []string{"City", "Factory", "Port", "Missile Silo", "SAM Launcher", "Warship"} {
		same(unit, find("units", `(\d+) `+unit, "0"), shown.Overlay[len(shown.Overlay)-6+i])
	}
	same("being a bot", find("bot", `^(bot),`, "") != "", slices.Contains(shown.Overlay, "Tribe") || slices.Contains(shown.Overlay, "Bot"))
	same("the attitude", find("attitude", `(\w+) to you`, "neutral"), []string{"hostile", "distrustful", "neutral", "friendly"}[shown.Smiley])
	same("betrayals", find("betrayals", `broke (\d+)`, "0"), after(shown.Panel, "Betrayals"))
	same("being a traitor", find("traitor", `(a traitor)`, "") != "", slices.Contains(shown.Panel, "Traitor"))
	same("the embargo", find("embargo", `(embargoes you)`, "") != "", after(shown.Panel, "Trading") == "Stopped")
	allies, listed := strings.Fields(find("allies", `allied with ([p\d ]+)`, "")), shown.Panel[slices.Index(shown.Panel, "Alliances"):]
	left := find("ally", `your ally with (\d+) s left`, "")
	for id, name := range names {
		same("the alliance with "+name, slices.Contains(allies, id) || id == "p1" && left != "", slices.Contains(listed, name))
	}
	if seconds, _ := strconv.Atoi(left); left != "" {
		drawn, timer := 0, shown.Overlay[len(shown.Overlay)-7] // v0.33 has a traitor's timer before it
		for _, part := range regexp.MustCompile(`(\d+)(min|s)\b`).FindAllStringSubmatch(timer, -1) {
			n, _ := strconv.Atoi(part[1])
			drawn += n * map[string]int{"min": 60, "s": 1}[part[2]]
		}
		same(fmt.Sprintf("that the %d s left are %d", seconds, drawn), seconds-drawn == 0 || seconds-drawn == 1, true) // the game rounds down
	}
	return facts
}

func TestThePromptSaysOfEachRivalWhatTheGamesPanelsSay(t *testing.T) {
	s := island(100)
	s.Difficulty, s.Nations, s.Bots, s.StartingGold = "Hard", 3, 1, 5_000_000
	spec := gametest.Spec(gametest.Real(t), s)
	spec.View = true
	tb := sit(t, open(t, spec))
	client, rows := openfront.MatchOf(tb.session).Client, 0
	missing := []string{"attacks", "units", "bot", "attitude", "betrayals", "traitor", "embargo", "allies", "ally"}
	for _, picks := range [][]string{
		{"build:Factory", "alliance:request:p3", "alliance:request:p2"},
		{"alliance:request:p2", "alliance:request:p1", "embargo:start:p1"},
		{"embargo:start:p4", "expand", "expand"}, {"expand", "alliance:break:p3"}, {"alliance:request:p5"},
		{"expand", "expand"}, {"boat:p6"}, {"expand"}, {}, {}, {}, {},
	} {
		tb.play(picks...)
		_, err := client.Reader.States(t.Context(), false) // by its answer the page has caught up
		check(t, err)
		names := map[string]string{"p1": s.Names()[0]}
		for _, row := range rivalRow.FindAllStringSubmatch(tb.text[0], -1) {
			names[row[1]] = row[2]
		}
		for _, row := range rivalRow.FindAllStringSubmatch(tb.text[0], -1) {
			var shown panels
			check(t, client.Page.Call(t.Context(), gametest.ReadPanels, row[2], &shown))
			missing, rows = without(missing, compareRow(t, row, names, shown)...), rows+1
		}
	}
	if t.Logf("%d rows compared", rows); len(missing) > 0 {
		t.Errorf("no rival ever had %q", missing)
	}
}
