package guard

import "slices"

// Codes of the refusals of a declaration.
const (
	NotSaid    = "not_in_request"
	OutsideAsk = "outside_the_ask"
	LeftOut    = "left_out"
)

// Anchor ties what an agent declares to what the user said, so that the agent
// cannot invent the constraint that it is held to.
type Anchor struct {
	// Said is everything that the user wrote.
	Said Phrase
	// Ask is the part of it that says what to act on.
	Ask Phrase
}

// CheckSaid refuses a declaration with a word that is not the user's.
func (a Anchor) CheckSaid(declared string) error {
	if foreign := Words(declared).Without(a.Said); foreign.Telling() {
		return Refuse(NotSaid, "The user did not write %.80q. Declare the words as the user wrote them.", foreign)
	}
	return nil
}

// CheckAsked refuses a declaration with a word from elsewhere in the request.
func (a Anchor) CheckAsked(declared string) error {
	if foreign := Words(declared).Without(a.Ask); foreign.Telling() {
		return Refuse(OutsideAsk, "%.80q is not in the part of the request that names the target.", foreign)
	}
	return nil
}

// CheckCovers refuses a part of a declaration that drops any of the user's words, which would widen it.
func CheckCovers(part, declared string, said Phrase) error {
	if dropped := said.Without(Words(declared)); len(dropped) > 0 {
		return Refuse(LeftOut, "%s leaves out the user's %.80q.", part, dropped)
	}
	return nil
}

// Without returns the words of p that other lacks.
func (p Phrase) Without(other Phrase) Phrase {
	return slices.DeleteFunc(slices.Clone(p), func(w string) bool { return slices.Contains(other, w) })
}
