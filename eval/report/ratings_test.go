package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

// share adds a match whose seats are given in the order in which they finished.
func (all *runs) share(seed int, order string, changes ...func(*record.Run)) {
	agents, match := strings.Fields(order), fmt.Sprint("r", len(*all))
	for i, agent := range agents {
		all.add(agent, fmt.Sprint(seed), i+1, append([]func(*record.Run){func(r *record.Run) {
			r.Seat, r.Result.Match.Alliances = &record.Seat{Match: match, Index: i, Of: len(agents)}, &record.Alliances{Made: 3, Kept: 2, Broken: 1}
			if agent == "program" {
				selfReported(r)
			}
		}}, changes...)...)
	}
}

func ratingFor(t *testing.T, r Report, condition string) Rating {
	t.Helper()
	i := slices.IndexFunc(r.Ratings, func(one Rating) bool { return one.Condition == condition })
	if i < 0 {
		t.Fatalf("%s is not among %+v", condition, r.Ratings)
	}
	return r.Ratings[i]
}

func wantText(t *testing.T, r Report, format string, patterns ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(written(t, r, format)), " ")
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("the %s report lacks %s:\n%s", format, pattern, written(t, r, format))
		}
	}
}

func TestRatingsAreAnchoredOnGreedyAndShownInEveryFormat(t *testing.T) {
	var all runs
	for seed := range 8 {
		for _, order := range []string{"good greedy", "good greedy", "greedy good", "good greedy", "even greedy", "greedy even"} {
			all.share(seed, order)
		}
	}
	r := all.report()
	// Odds of three to one are 400 × log10(3) points.
	if good := r.Ratings[0]; good.Condition != "good" || math.Abs(*good.Rating-1190.85) > 0.01 || *good.Low <= 1000 || *ratingFor(t, r, "greedy").Rating != 1000 {
		t.Errorf("got %+v", r.Ratings)
	}
	if len(r.Differences) > 0 || r.Unsandboxed {
		t.Errorf("got %+v and %+v", r.Differences, r.Tournament)
	}
	wantText(t, r, "text", `scored RATINGS good ranks first`, `1 good 1191 \[\d+, \d+\] 2–3 – 32 8 96 64 32`, `The anchor is greedy, at 1000`, `cannot separate (greedy from even|even from greedy)`, `HEAD TO HEAD.* good – [– ]*24–8`)
	wantText(t, r, "markdown", `\| good \| 1191 `, `cannot separate`)
	wantText(t, r, "html", `<h2>Ratings</h2>.*cannot separate.*<h2>Rating</h2>.*<h2>Head to head</h2>`)
	wantText(t, r, "csv", `rating,rating_low,rating_high,alliances_made,alliances_kept,alliances_broken`, `,1190.85,[\d.]+,[\d.]+,96,64,32,`)
	wantText(t, r, "json", `"ratings": \[ \{ "condition": "good", "rating": 1190.85, "low": [\d.]+, "high": [\d.]+,`)
}

func TestRatingsSayWhatTheMatchesCannot(t *testing.T) {
	var all runs
	for seed := range 8 {
		all.share(seed, "unbeaten greedy winless")
		all.share(seed, "apart aloof aloof")
	}
	all.share(0, "brief greedy winless")
	all.share(0, "greedy brief winless")
	r := all.report()
	top, bottom, brief := ratingFor(t, r, "unbeaten"), ratingFor(t, r, "winless"), ratingFor(t, r, "brief")
	if top.High != nil || top.Low == nil || bottom.Low != nil || bottom.High == nil || ratingFor(t, r, "apart").Rating != nil || brief.Rating == nil || brief.Low != nil {
		t.Errorf("got %+v", r.Ratings)
	}
	wantText(t, r, "text", `unbeaten \d+ \[\d+, ∞\]`, `winless \d+ \[-∞, \d+\]`, `unbeaten: Never behind`, `apart, aloof: Not rated: no chain`, `brief: No interval`)
}

func TestWithoutGreedyTheMeanIsTheAnchor(t *testing.T) {
	var all runs
	for seed, order := range []string{"a b", "a b", "b a", "a b"} {
		all.share(seed, order)
	}
	r := all.report()
	if a, b := *r.Ratings[0].Rating, *r.Ratings[1].Rating; math.Abs(a+b-2000) > 0.02 || math.Abs(a-b-190.85) > 0.02 {
		t.Errorf("got %v and %v", a, b)
	}
	wantText(t, r, "text", `The anchor is the mean of a, b`, `Without greedy`)
}

func TestSeatsThatEndLevelAreDrawn(t *testing.T) {
	var all runs
	all.share(0, "greedy a b", func(r *record.Run) { r.Result.Match.TerritoryPercent = 1 })
	all.share(1, "greedy a b", func(r *record.Run) {
		m := r.Result.Match
		m.Eliminated, m.TerritoryPercent, m.Placement = !m.Won, 0, min(m.Placement, 2)
	})
	all.share(2, "greedy a b", func(r *record.Run) {
		r.Result.Match.Eliminated, r.Result.Match.TerritoryPercent = !r.Result.Match.Won, 0
	})
	if met := all.report().HeadToHead; !slices.Contains(met, Meeting{"a", "b", 1, 0, 2}) || !slices.Contains(met, Meeting{"greedy", "a", 3, 0, 0}) {
		t.Errorf("got %+v", met)
	}
}

func TestAMatchCountsOnlyIfAllItsSeatsDo(t *testing.T) {
	var all runs
	all.share(0, "a greedy")
	all.share(1, "greedy a", func(r *record.Run) { r.Verified = new(r.Seat.Index == 0) })
	all.share(2, "greedy a")
	r := all[:len(all)-1].report()
	if row := r.row("greedy"); row.Scored != 1 || row.Tally.Wins != 0 || row.Tally.Alliances.Made != 3 || row.Matches[1].Excluded != seatMissing || r.HeadToHead[0] != (Meeting{"a", "greedy", 1, 0, 0}) {
		t.Errorf("got %+v and %+v", row, r.HeadToHead)
	}
}

func TestAProgramMarksItsTournamentAndCannotVoidItsWayToARating(t *testing.T) {
	var all runs
	all.share(0, "program greedy a")
	all.share(1, "a program greedy")
	r := all.report()
	if wantNote(t, r, "unsandboxed program"); !r.Unsandboxed || ratingFor(t, r, "exec:voider").Rating == nil {
		t.Errorf("got %+v", r.Tournament)
	}
	all.share(2, "a greedy program", atItsLimit)
	if r = all.report(); ratingFor(t, r, "exec:voider").Rating != nil || len(r.HeadToHead) != 2 || *ratingFor(t, r, "a").Rating != 1000 {
		t.Errorf("got %+v", r.Tournament)
	}
}

func TestSoloMatchesAreNotPooledWithSeats(t *testing.T) {
	var all runs
	all.share(0, "a greedy")
	all.add("a", "0", 1)
	if r := all.report(); len(r.Rows) != 3 || r.Rows[2].Condition != "a (seats 1)" || len(r.Ratings) != 2 {
		t.Errorf("got %+v", r.Rows)
	}
}
