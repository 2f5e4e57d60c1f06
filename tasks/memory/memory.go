// Package memory decides what an agent is shown of its own past. It wraps the
// prompts of a task, in either mode. It is fed from plans alone, never from
// replies, so a resume, a fork and a verifier rebuild it by playing the stored steps.
package memory

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// The kinds of memory. A record.Spec leaves Recent out.
const (
	None    = "none"
	Recent  = record.DefaultMemory
	Notes   = "notes"
	History = "history"
)

// Kinds lists them all.
var Kinds = []string{None, Recent, Notes, History}

const (
	// RecentDecisions is how many earlier decisions Recent and Notes recall.
	RecentDecisions = 3
	// NotesLength is the most characters in the scratchpad.
	NotesLength = 1000
	// HistoryLength is the most characters of earlier turns. Past it they are cut to half as many.
	HistoryLength = 48_000
	// HistoryTokens is about what so many take, as they are mostly figures.
	HistoryTokens = HistoryLength / 2
)

// explanations follow the task's instructions.
var explanations = map[string]string{
	None: "You are shown nothing of your earlier replies.",
	Notes: fmt.Sprintf("Add notes to your reply: a private scratchpad of %d characters at most. "+
		"It replaces your earlier notes and is shown with the next message, so repeat what you want to keep.", NotesLength),
	History: fmt.Sprintf("The conversation holds your earlier turns, each reply as it was played. "+
		"When they pass %d characters, the oldest are dropped until at most %d remain.", HistoryLength, HistoryLength/2),
}

// wording and a kind name a term of the Protocol.
const wording = "memory_"

// Recorded says how a run's memory is not the one that its Setup was made under, or returns nil.
func Recorded(run record.Run) error {
	kind := run.Spec.Memory
	if _, known := explanations[kind]; kind != "" && (!known || !run.Spec.Prompted()) {
		return fmt.Errorf("its agent cannot have had the memory %.40q", kind)
	}
	for other := range explanations {
		if _, had := run.Setup.Protocol[wording+other]; had != (other == kind) && run.Setup.Game != "" {
			return fmt.Errorf("its memory is recorded as %s, and its protocol is that of another", cmp.Or(kind, Recent))
		}
	}
	return nil
}

// Protocol holds the bounds of a kind of memory, and a fingerprint of how they are told. Recent has none of its own.
func Protocol(kind string) record.Protocol {
	p := record.Protocol{}
	if text, ok := explanations[kind]; ok {
		p[wording+kind] = int(crc32.ChecksumIEEE([]byte(text)))
	}
	switch kind {
	case Notes:
		p["notes_length"] = NotesLength
	case History:
		p["history_length"] = HistoryLength
	}
	return p
}

// Memory is that of one seat in one session. The zero value is Recent, and a copy goes its own way.
type Memory struct {
	// Kind is that of a record.Spec.
	Kind string

	notes string
	// turns has a user's message and an assistant's for each turn.
	turns []record.Message
}

// Recalled lists the decisions, of so many played, whose picks and verdicts the next observation recounts. news are
// the last interval's verdicts. A conversation already holds the picks, so it is told of the last, and of those with news.
func (m *Memory) Recalled(played int, news []record.Verdict) (steps []int) {
	for step := range played {
		switch m.Kind {
		case None:
		case History:
			if step == played-1 || slices.ContainsFunc(news, func(v record.Verdict) bool { return v.Step == step }) {
				steps = append(steps, step)
			}
		default:
			if step >= played-RecentDecisions {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// Prompt adds the memory to a prompt of one message. varying names the reply's fields whose
// choices change from turn to turn: a conversation leaves those to the guard, so that its schema is constant.
func (m *Memory) Prompt(p record.Prompt, varying ...string) record.Prompt {
	if text, ok := explanations[m.Kind]; ok {
		p.Instructions += "\n" + text
	}
	now := p.Messages[0]
	// sjson fails only for a malformed path.
	switch m.Kind {
	case Notes:
		now.Text = fmt.Sprintf("Your notes: %q\n%s", m.notes, now.Text)
		p.Schema, _ = sjson.SetRawBytes(p.Schema, "properties.notes", fmt.Appendf(nil, `{"type":"string","maxLength":%d}`, NotesLength))
		p.Schema, _ = sjson.SetBytes(p.Schema, "required.-1", "notes")
	case History:
		now.Cache = true
		for _, field := range varying {
			p.Schema, _ = sjson.DeleteBytes(p.Schema, "properties."+field+".enum")
		}
	}
	p.Messages = append(slices.Clone(m.turns), now)
	return p
}

// Form adds the scratchpad to the fields of a reply, if there is one.
func (m *Memory) Form(f guard.Form) guard.Form {
	if m.Kind != Notes {
		return f
	}
	return append(slices.Clip(f), guard.Field{Name: "notes", Type: guard.String, NoteLength: NotesLength})
}

// Remember takes a turn that was played: the text that the task gave Prompt, the plan
// worded as a reply, and its notes, which are nil if the scratchpad stays as it is.
func (m *Memory) Remember(asked, reply string, notes *string) {
	if notes != nil {
		m.notes = *notes
	}
	if m.Kind != History {
		return
	}
	m.turns = append(slices.Clip(m.turns), record.Message{Role: "user", Text: asked, Cache: true}, record.Message{Role: "assistant", Text: reply})
	if length(m.turns) > HistoryLength {
		for length(m.turns) > HistoryLength/2 {
			m.turns = m.turns[2:]
		}
	}
}

func length(messages []record.Message) (n int) {
	for _, message := range messages {
		n += utf8.RuneCountInString(message.Text)
	}
	return n
}
