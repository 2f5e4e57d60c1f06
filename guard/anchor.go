package guard

import "slices"

// Codes of an Anchor's refusals.
const (
	NotSaid    = "not_in_request"
	OutsideAsk = "outside_the_ask"
	TooVague   = "too_vague"
)

// Anchor ties what an agent declares to what the user said, so that the agent
// cannot invent the constraint that it is held to.
type Anchor struct {
	// Said is everything that the user wrote.
	Said Phrase
	// Ask is the part of it that asks for the act.
	Ask Phrase
	// Name is the part of Ask that says what to act on.
	Name Phrase
}

// Check refuses a declaration that does not point at Name. One that passes may
// hold only some of Name, so callers act on Name and never on the declaration:
// leaving words out then widens nothing.
func (a Anchor) Check(declared string) error {
	words := Words(declared)
	switch {
	case len(words) > 0 && !a.Said.Contains(words):
		return Refuse(NotSaid, "Those are not the user's words. Declare %q, as the user wrote it.", a.Name)
	case len(words) > 0 && !a.Ask.Contains(words):
		return Refuse(OutsideAsk, "Those words are not in the part of the request that names the target. Declare %q.", a.Name)
	case !words.Contains(a.Name) && !a.shared(words).Telling():
		return Refuse(TooVague, "Those words identify nothing. Declare %q.", a.Name)
	}
	return nil
}

func (a Anchor) shared(words Phrase) Phrase {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !slices.Contains(a.Name, w) })
}
