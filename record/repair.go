package record

import "slices"

// Ambiguous is the fault code of a reply that has two readings, which nothing can repair.
const Ambiguous = "ambiguous_reply"

// Repair is a way in which a reply that was played departed from its schema.
type Repair string

// The kinds of repair. docs/replies.md gives an example of each.
const (
	ExtraText     Repair = "extra_text"
	CodeFence     Repair = "code_fence"
	ReasoningTags Repair = "reasoning_tags"
	InReasoning   Repair = "in_reasoning"
	InToolCall    Repair = "in_tool_call"
	LooseJSON     Repair = "loose_json"
	Wrapped       Repair = "wrapped"
	Repeated      Repair = "repeated"
	ExtraKey      Repair = "extra_key"
	KeySpelling   Repair = "key_spelling"
	ValueType     Repair = "value_type"
	ValueSpelling Repair = "value_spelling"
	LongNote      Repair = "long_note"
	MissingNote   Repair = "missing_note"
)

// Repairs is a sorted set.
type Repairs []Repair

// Add puts kinds into the set.
func (r *Repairs) Add(kinds ...Repair) {
	for _, kind := range kinds {
		if i, found := slices.BinarySearch(*r, kind); !found {
			*r = slices.Insert(slices.Clip(*r), i, kind)
		}
	}
}
