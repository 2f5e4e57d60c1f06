package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval/rating"
)

func gapNote(g rating.Gap) string {
	const drawn = " The rating counts one draw that was not played."
	var note string
	switch {
	case g.NeverBehind && g.NeverAhead:
		note = "No chain of results puts it above or below the anchor, so its rating has no bounds." + drawn
	case g.NeverBehind:
		note = "Never behind the anchor, even through others, so its rating has no upper bound." + drawn
	case g.NeverAhead:
		note = "Never ahead of the anchor, even through others, so its rating has no lower bound." + drawn
	}
	if g.FewSeeds {
		note += fmt.Sprintf(" No interval: that needs %d seeds, none of them its only link to the anchor. See --seeds.", rating.MinSeeds)
	}
	return strings.TrimSpace(note)
}

func (r Report) row(condition string) Row {
	return r.Rows[slices.IndexFunc(r.Rows, func(row Row) bool { return row.Condition == condition })]
}

func (one Rating) cell(runs []string) Cell {
	if one.Rating == nil {
		return Cell{Text: none}
	}
	bound := func(value *float64, open string) string {
		if value == nil {
			return open
		}
		return fmt.Sprintf("%.0f", *value)
	}
	cell := Cell{Text: bound(one.Rating, ""), Runs: runs}
	if (one.Low != nil || one.High != nil) && (one.Low == nil || one.High == nil || *one.Low != *one.High) {
		cell.Detail = "[" + bound(one.Low, "-∞") + ", " + bound(one.High, "∞") + "]"
	}
	return cell
}

func (r Report) ratings() Table {
	var k Ranking
	if i := slices.IndexFunc(r.Rankings, func(k Ranking) bool { return k.Metric == ratingMetric }); i >= 0 {
		k = r.Rankings[i]
	}
	t := Table{
		Title: "Ratings", Lead: k.Summary, Labels: 2,
		Header: slices.Concat([]string{"Rank", "Condition", "Rating"}, standingHeader, []string{"Seats", "Seeds", "Alliances made", "Kept", "Broken"}),
		Caption: "One Plackett–Luce fit to the seats' finishing orders: 400 points are odds of ten to one on finishing ahead. " +
			"Brackets hold 95% intervals, from leaving out whole seeds. " + k.standingRule() + " Broken alliances are those that the condition broke.",
	}
	switch {
	case len(r.Anchor) == 1:
		t.Notes = append(t.Notes, fmt.Sprintf("The anchor is %s, at %d.", r.Anchor[0], rating.Base))
	case len(r.Anchor) > 1:
		t.Notes = append(t.Notes, fmt.Sprintf("The anchor is the mean of %s, at %d.", strings.Join(r.Anchor, ", "), rating.Base))
	}
	if len(r.Anchor) > 0 && r.row(r.Anchor[0]).Agent != anchorAgent {
		t.Notes = append(t.Notes, "Without "+anchorAgent+", these ratings cannot be set beside another tournament's.")
	}
	var remarks remarks
	for _, one := range r.Ratings {
		row := r.row(one.Condition)
		t.Rows = append(t.Rows, slices.Concat([]Cell{k.rankCell(one.Condition), row.label(), one.cell(row.counted())}, k.standing(one.Condition), []Cell{
			row.sum(func(t Tally) int { return t.Matches }), {Text: number(row.Seeds), Runs: row.counted()},
			row.sum(func(t Tally) int { return t.Alliances.Made }), row.sum(func(t Tally) int { return t.Alliances.Kept }),
			row.sum(func(t Tally) int { return t.Alliances.Broken }),
		}))
		if one.Note != "" {
			remarks.add(one.Condition, one.Note)
		}
	}
	t.Notes = append(t.Notes, remarks.notes(len(r.Ratings))...)
	return t
}

func (r Report) headToHead() Table {
	t := Table{
		Title: "Head to head", Labels: 1, Header: []string{"Condition"},
		Caption: "How often the row's seat finished ahead of the column's, and behind it, in the matches that had both.",
	}
	if len(r.HeadToHead) == 0 {
		return t
	}
	met := map[[2]string]Meeting{}
	for _, m := range r.HeadToHead {
		met[[2]string{m.A, m.B}] = m
	}
	for _, a := range r.Ratings {
		row := r.row(a.Condition)
		cells := []Cell{row.label()}
		for _, b := range r.Ratings {
			cell := Cell{Text: none}
			if m, ok := met[[2]string{a.Condition, b.Condition}]; ok {
				cell = Cell{Text: fmt.Sprintf("%d–%d", m.Ahead, m.Behind), Runs: row.against(r.row(b.Condition))}
				if m.Drawn > 0 {
					cell.Detail = fmt.Sprintf("(%d drawn)", m.Drawn)
				}
			}
			cells = append(cells, cell)
		}
		t.Header, t.Rows = append(t.Header, a.Condition), append(t.Rows, cells)
	}
	return t
}

// against lists the row's runs that count and shared their match with other.
func (row Row) against(other Row) (runs []string) {
	theirs := map[string]bool{}
	for _, m := range other.Matches {
		theirs[orZero(m.Seat).Match] = true
	}
	for _, m := range row.Matches {
		if m.Excluded == "" && theirs[orZero(m.Seat).Match] {
			runs = append(runs, m.Run)
		}
	}
	return runs
}
