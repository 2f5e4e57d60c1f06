package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ofb-project/ofb/eval/rating"
	"github.com/ofb-project/ofb/record"
)

// anchorAgent has the rating rating.Base wherever it plays.
const anchorAgent = "greedy"

// Tournament is what a report says of shared matches. It is empty if there are none.
type Tournament struct {
	// Ratings has one for each row of seats, the highest first.
	Ratings []Rating `json:"ratings,omitempty"`
	// Anchor names the conditions whose mean rating is rating.Base.
	Anchor     []string  `json:"rating_anchor,omitempty"`
	HeadToHead []Meeting `json:"head_to_head,omitempty"`
	// Unsandboxed says that a program from outside had a seat. Nothing kept it from reading the others' records.
	Unsandboxed bool `json:"unsandboxed_program,omitempty"`
}

// Rating is a condition's strength on Elo's scale, with its 95% interval. What the matches do not give is nil, and Note says why.
type Rating struct {
	Condition string   `json:"condition"`
	Rating    *float64 `json:"rating"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	Note      string   `json:"note,omitempty"`
	// Inseparable names the rated conditions that the ranking does not separate from this one.
	Inseparable []string `json:"not_separated_from"`
}

// Meeting counts how A's seats finished against B's, over the matches that had both.
type Meeting struct {
	A      string `json:"a"`
	B      string `json:"b"`
	Ahead  int    `json:"ahead"`
	Behind int    `json:"behind"`
	Drawn  int    `json:"drawn"`
}

// seat is a run that counts, and the number of its row among those of seats.
type seat struct {
	player int
	seed   string
	end    *record.Match
}

// rate fits the rows of seats. A row whose figures are withheld has no sample, so the others are ranked without it.
func (r *Report) rate(entrants []entrant) {
	var rows []Row
	seats := map[string][]seat{}
	for _, row := range entrants {
		if row.Seats == 0 || !row.IsMatch {
			continue
		}
		for _, one := range row.results.sample {
			for _, s := range one.runs {
				match := s.Run.Place().Match
				seats[match] = append(seats[match], seat{len(rows), one.match, s.Run.Result.Match})
			}
		}
		kind := record.Agent(row.Agent).Kind()
		rows, r.Unsandboxed = append(rows, row.Row), r.Unsandboxed || kind == record.ProgramAgent || kind == record.MCPAgent
	}
	if len(rows) == 0 {
		return
	}
	var matches []rating.Match
	for _, id := range slices.Sorted(maps.Keys(seats)) {
		matches = append(matches, finishingOrder(seats[id]))
	}
	fit := rating.Fit(len(rows), matches)
	anchor := anchorOf(rows, fit)
	for player, row := range rows {
		if slices.Contains(anchor, player) {
			r.Anchor = append(r.Anchor, row.Condition)
		}
		r.Ratings = append(r.Ratings, ratingOf(player, rows, fit, anchor))
		for other, met := range fit.Records[player] {
			if met != (rating.Record{}) {
				r.HeadToHead = append(r.HeadToHead, Meeting{row.Condition, rows[other].Condition, met.Ahead, met.Behind, met.Drawn})
			}
		}
	}
	value := func(one Rating) float64 { return *cmp.Or(one.Rating, new(math.Inf(-1))) }
	slices.SortStableFunc(r.Ratings, func(a, b Rating) int { return cmp.Compare(value(b), value(a)) })
	r.rankRatings(rows, fit)
}

func (r *Report) rankRatings(rows []Row, fit *rating.Ratings) {
	player := func(name string) int {
		return slices.IndexFunc(rows, func(row Row) bool { return row.Condition == name })
	}
	var order []string
	for _, one := range r.Ratings {
		if one.Rating != nil {
			order = append(order, one.Condition)
		}
	}
	if len(order) < 2 {
		return
	}
	var f family
	for i, a := range order {
		for _, b := range order[i+1:] {
			gap := fit.Gap(player(a), player(b))
			f.add(a, b, gap.Value, gap.Seeds, gap.Test)
		}
	}
	k := newRanking(ratingMetric, order, f)
	for i, a := range order {
		r.Ratings[i].Inseparable = slices.DeleteFunc(slices.Clone(order), func(b string) bool { return a == b || k.between(a, b).Separated })
	}
	r.Rankings = append(r.Rankings, k)
}

// finishingOrder goes by placement. The game breaks a tie in land by the order of its players, which says nothing of them.
func finishingOrder(seats []seat) rating.Match {
	slices.SortStableFunc(seats, func(a, b seat) int { return a.end.Placement - b.end.Placement })
	m := rating.Match{Seed: seats[0].seed}
	for i, s := range seats {
		ahead := seats[max(0, i-1)].end
		level := !ahead.Won && !ahead.Eliminated && !s.end.Eliminated && ahead.TerritoryPercent == s.end.TerritoryPercent
		if i == 0 || ahead.Placement != s.end.Placement && !level {
			m.Order = append(m.Order, nil)
		}
		m.Order[len(m.Order)-1] = append(m.Order[len(m.Order)-1], s.player)
	}
	return m
}

// anchorOf is anchorAgent if it has met another. Otherwise it is the core of the field, and empty if no two have met.
func anchorOf(rows []Row, fit *rating.Ratings) (anchor []int) {
	most := 1
	for player, row := range rows {
		if n := len(fit.Linked(player)); row.Agent == anchorAgent && n > most {
			anchor, most = []int{player}, n
		}
	}
	if core := fit.Core(); anchor == nil && len(fit.Linked(core[0])) > 1 {
		return core
	}
	return anchor
}

func ratingOf(player int, rows []Row, fit *rating.Ratings, anchor []int) Rating {
	one, linked := Rating{Condition: rows[player].Condition, Inseparable: []string{}}, fit.Linked(player)
	switch {
	case rows[player].Withheld != "":
		one.Note = "Not rated, since its figures are withheld."
	case len(linked) == 1:
		one.Note = "Not rated: it has no finished match with another condition."
	case !slices.Contains(linked, anchor[0]):
		one.Note = "Not rated: no chain of matches links it to the anchor."
	}
	if one.Note != "" {
		return one
	}
	gap := fit.Gap(player, anchor...)
	one.Rating, one.Low, one.High, one.Note = onScale(gap.Value), onScale(gap.Low), onScale(gap.High), gapNote(gap)
	return one
}

func onScale(gap float64) *float64 {
	if math.IsInf(gap, 0) {
		return nil
	}
	return new(math.Round(100*(rating.Base+gap)) / 100)
}
