package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// list fills in the decision's picks: the run's own, the expert's, a hold, and one for each distinct entry.
func (v *visit) list(ctx context.Context) error {
	turns, err := v.position.Turns(ctx)
	if err != nil {
		return err
	}
	q, err := turns[v.Seat].Question(ctx)
	if q == nil {
		return cmp.Or(err, errors.New("the seat is out of the match"))
	}
	q.Step, q.Seat, v.Tick = v.Decision, v.Seat, turns[v.Seat].Offer.Tick
	advised, err := Advice(ctx, v.Player(0), q)
	if err == nil {
		v.Picks = picks(q.Menu, v.Job.Parent[v.Seat].Steps[v.Decision].Plan.IDs(), advised, q.Allows)
	}
	return err
}

// Advice is a scripted agent's pick.
func Advice(ctx context.Context, agent tasks.Agent, q *tasks.Question) ([]string, error) {
	attempt, err := agent.Answer(ctx, q)
	var pick tasks.Pick
	err = cmp.Or(err, json.Unmarshal([]byte(attempt.Reply.Text), &pick))
	return []string{pick.Action1, pick.Action2}, err
}

// Alternatives lists the picks that a review would try, the advised one first.
func Alternatives(q *tasks.Question, advised []string) (all [][]string) {
	for _, p := range picks(q.Menu, advised, advised, q.Allows) {
		all = append(all, p.Pick)
	}
	return all
}

// picks pairs each distinct entry with one of the advised that is of another category, or else with a hold.
func picks(menu []record.Entry, own, advised []string, allows func(a, b string) bool) (all []record.Valued) {
	holds, _ := whatif.Pair(menu, whatif.Hold) // they are on every menu
	seen := map[string]bool{}
	add := func(pick []string) {
		acts := slices.DeleteFunc(slices.Sorted(slices.Values(pick)), func(id string) bool { return slices.Contains(holds, id) })
		if key := strings.Join(acts, " "); !seen[key] {
			seen[key], all = true, append(all, record.Valued{Pick: pick})
		}
	}
	add(own)
	add(advised)
	all[len(all)-1].Advised = true
	add(holds)
	for _, e := range Distinct(menu) {
		alone, _ := whatif.Pair(menu, e.ID) // it is from the menu
		var pairs [][]string
		for _, id := range advised {
			if entry(menu, id).Category != e.Category && !slices.Contains(holds, id) {
				pairs = append(pairs, []string{e.ID, id}, []string{id, e.ID})
			}
		}
		pairs = append(pairs, alone)
		if i := slices.IndexFunc(pairs, func(pair []string) bool { return allows(pair[0], pair[1]) }); i >= 0 {
			add(pairs[i])
		}
	}
	return all
}

func entry(menu []record.Entry, id string) record.Entry {
	return menu[slices.IndexFunc(menu, func(e record.Entry) bool { return e.ID == id })]
}

// number ends the ID of an entry that differs from others only by an amount, or by which unit it means.
var number = regexp.MustCompile(`:\d+$`)

// Alike reports whether two entries differ in no more than that.
func Alike(a, b string) bool { return number.ReplaceAllString(a, "") == number.ReplaceAllString(b, "") }

// Distinct keeps the largest of the entries that are alike, and no hold. The categories take turns.
func Distinct(menu []record.Entry) (kept []record.Entry) {
	round, taken := map[string]int{}, map[string]int{}
	for _, e := range menu {
		kind := number.ReplaceAllString(e.ID, "")
		switch i := slices.IndexFunc(kept, func(k record.Entry) bool { return Alike(k.ID, e.ID) }); {
		case e.Category == whatif.Hold:
		case i < 0:
			kept, round[kind] = append(kept, e), taken[e.Category]
			taken[e.Category]++
		case e.Troops > kept[i].Troops:
			kept[i] = e
		}
	}
	slices.SortStableFunc(kept, func(a, b record.Entry) int {
		return round[number.ReplaceAllString(a.ID, "")] - round[number.ReplaceAllString(b.ID, "")]
	})
	return kept
}

// glance orders the picks that send troops by where they stand soon after, once the first rival pick has been tried.
// The others pay too late for that, and keep their places.
func (v *visit) glance(ctx context.Context) error {
	from := untried(v.Reviewed)
	if from != 2 {
		return nil
	}
	turns, err := v.position.Turns(ctx)
	if err != nil {
		return err
	}
	var places []int
	var glanced []record.Valued
	for i := from; i < len(v.Picks); i++ {
		if entry(turns[v.Seat].Offer.Menu, v.Picks[i].Pick[0]).Troops == 0 {
			continue
		}
		if v.Picks[i].Glance == nil {
			score, err := v.play(ctx, i, 0, max(1, v.Horizon/glances))
			if err != nil {
				return err
			}
			v.Picks[i].Glance = &score
			if err := v.note(); err != nil {
				return err
			}
		}
		places, glanced = append(places, i), append(glanced, v.Picks[i])
	}
	slices.SortStableFunc(glanced, func(a, b record.Valued) int { return cmp.Compare(*b.Glance, *a.Glance) })
	for n, i := range places {
		v.Picks[i] = glanced[n]
	}
	return nil
}
