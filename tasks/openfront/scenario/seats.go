package scenario

import (
	"encoding/json"

	"github.com/ofb-project/ofb/record"
)

// seatNames say nothing of who plays.
var seatNames = [record.MaxSeats]string{"Amber", "Cobalt", "Jade", "Ruby", "Slate", "Ivory", "Violet", "Copper"}

// Shared reports whether several agents play.
func (s Scenario) Shared() bool { return s.Seats > 1 }

// Talks reports whether the seats may send messages.
func (s Scenario) Talks() bool { return s.Talk && s.Shared() }

// Names lists each seat's name in the game.
func (s Scenario) Names() []string {
	if !s.Shared() {
		return []string{s.Player}
	}
	return seatNames[:s.Seats]
}

// Seated returns a scenario's settings for n seats.
func Seated(settings json.RawMessage, n int) (json.RawMessage, error) {
	s, err := Of(record.Spec{Settings: settings})
	if err != nil {
		return nil, err
	}
	if s.Seats != 0 && s.Seats != n {
		return nil, record.BadInput("%w", &FieldError{"seats", unless(false, "scenario %s has %d seats, not %d", s.Name, s.Seats, n)})
	}
	// The game draws its rivals after the seats, so more of them give another roster.
	s.Seats, s.Opponents = n, nil
	if err := s.Validate(); err != nil {
		return nil, record.BadInput("%w", err)
	}
	return json.Marshal(s)
}
