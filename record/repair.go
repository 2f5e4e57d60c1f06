package record

import "slices"

// Ambiguous is the fault code of a reply that has two readings, which nothing can repair.
const Ambiguous = "ambiguous_reply"

// Repair is a way in which a reply that was played departed from its schema.
type Repair string

// The kinds of repair.
const (
	ExtraText     Repair = "extra_text"     // a sentence before or after the object
	CodeFence     Repair = "code_fence"     // a code fence, or half of one
	ReasoningTags Repair = "reasoning_tags" // reasoning in tags such as <think>; a draft in it is no answer
	InReasoning   Repair = "in_reasoning"   // the reply is empty but for its reasoning, which holds the answer
	InToolCall    Repair = "in_tool_call"   // the object is a tool call's arguments
	LooseJSON     Repair = "loose_json"     // trailing commas, comments, other quotes, bare keys, None
	Wrapped       Repair = "wrapped"        // the object is inside a list, another object or a string
	Repeated      Repair = "repeated"       // the same answer or key twice; of two notes the last is kept
	ExtraKey      Repair = "extra_key"      // a key that the schema lacks, which is ignored
	KeySpelling   Repair = "key_spelling"   // Action1 or action_1
	ValueType     Repair = "value_type"     // "640" for a number, a list of one, "none" for null
	ValueSpelling Repair = "value_spelling" // EXPAND:NEUTRAL:25, or either hold in either slot
	LongNote      Repair = "long_note"      // a note or a scratchpad that is too long, and is clipped
	MissingNote   Repair = "missing_note"   // no note or scratchpad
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
