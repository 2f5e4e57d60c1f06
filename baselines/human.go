package baselines

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/action"
	"github.com/ofb-project/ofb/tasks/openfront/menu"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
)

// Human lets a person pick from the menu. They see what a model would, and the same guard judges them.
type Human struct {
	Say func(text string)
	// Listen returns the next line that the person types.
	Listen func(ctx context.Context) (string, error)
}

// Answer asks until the line names entries of the menu, so that a slip of the finger costs no retry.
func (h Human) Answer(ctx context.Context, q *tasks.Question) (record.Attempt, error) {
	if q.Refused != nil {
		h.Say("Refused: " + q.Refused.Message)
	} else {
		h.Say(describe(q))
	}
	for {
		h.Say("Pick one or two entries by number or ID, or press Enter to hold:")
		line, err := h.Listen(ctx)
		if err != nil {
			return record.Attempt{}, err
		}
		pick, err := readPick(line, q.Menu)
		if err == nil {
			err = h.talk(ctx, q, &pick)
			return pick.Attempt(), err
		}
		h.Say(err.Error())
	}
}

// talk asks for a message, where seats may send one.
func (h Human) talk(ctx context.Context, q *tasks.Question, pick *tasks.Pick) error {
	var seen menu.Observation
	if err := json.Unmarshal(q.Observation, &seen); err != nil || seen.Addressees == nil {
		return err
	}
	for {
		h.Say(fmt.Sprintf("To send a message, type %s and then its words; or press Enter:", strings.Join(seen.Addressees, " or ")))
		line, err := h.Listen(ctx)
		to, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if to = strings.ToLower(strings.TrimRight(to, ":,")); err != nil || to == "" || slices.Contains(seen.Addressees, to) {
			pick.To, pick.Message = to, &text
			return err
		}
	}
}

func describe(q *tasks.Question) string {
	// The prompt ends with the menu in brief, and a person gets it in full.
	text, _, _ := strings.Cut(q.Prompt.Messages[0].Text, "\n"+prompt.MenuHeading)
	lines := []string{"", text, ""}
	for i, entry := range q.Menu {
		if entry.Note != "" {
			entry.Label += ": " + entry.Note
		}
		lines = append(lines, fmt.Sprintf("%3d  %-32s %s", i+1, entry.ID, entry.Label))
	}
	return strings.Join(lines, "\n")
}

// readPick puts each named entry in a slot that takes it, and holds in any other.
func readPick(line string, entries []record.Entry) (tasks.Pick, error) {
	var picked []record.Entry
	// IDs may have spaces in them, so words are gathered until they name an entry.
	name := ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
		name = strings.TrimSpace(name + " " + word)
		i := slices.IndexFunc(entries, func(e record.Entry) bool { return strings.EqualFold(e.ID, name) })
		if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(entries) {
			i = n - 1
		}
		if i >= 0 {
			picked, name = append(picked, entries[i]), ""
		}
	}
	if name != "" {
		return tasks.Pick{}, fmt.Errorf("%.60q is not on the menu", name)
	}
	picked = slices.DeleteFunc(picked, func(e record.Entry) bool { return e.Category == "hold" })
	if len(picked) > 2 {
		return tasks.Pick{}, fmt.Errorf("that is %d entries, and a decision takes two", len(picked))
	}
	if len(picked) == 2 && !slices.Contains(picked[1].Slots, 2) {
		slices.Reverse(picked)
	}
	ids := []string{action.Hold1, action.Hold2}
	for slot, entry := range picked {
		ids[slot] = entry.ID
	}
	return tasks.Pick{Action1: ids[0], Action2: ids[1]}, nil
}
