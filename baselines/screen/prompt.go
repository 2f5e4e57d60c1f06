package screen

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
)

// The bounds of a decision.
const (
	// CommandsPerDecision and IntentsPerDecision each end a decision when reached.
	CommandsPerDecision = 8
	IntentsPerDecision  = 2
	// NotesKept is how many of its own notes the agent is shown, and NoteLength how much of each.
	NotesKept  = 3
	NoteLength = 160
	// keysLength has room for any chord. Without a bound, a small model writes on in that field until it is cut off.
	keysLength = 40
)

var (
	//go:embed instructions.md
	instructionsText string
	instructions     = template.Must(template.New("").Parse(instructionsText))
	//go:embed schema.tmpl
	schemaFormat string
)

// SchemaVersion rises whenever the schema changes.
const SchemaVersion = 2

// schema bounds each field, and points by the number of values that x and y can take.
func schema(width, height int) json.RawMessage {
	return fmt.Appendf(nil, schemaFormat, width-1, height-1, MaxScroll, NoteLength, keysLength)
}

// Briefing is what the instructions say of a match. All of it is known before the match begins.
type Briefing struct {
	Game, Player string
	Minutes      int
	// Seconds pass in the game between decisions.
	Seconds float64
	// Recalls says that the agent is shown its last notes, OnlyNotes that it has no other memory, and Converses that it is shown its earlier turns.
	Recalls, OnlyNotes, Converses bool
}

// Instructions returns the text that opens every request.
func (d Display) Instructions(b Briefing) string {
	var text strings.Builder
	_ = instructions.Execute(&text, struct { // a test fills every hole
		Briefing
		Display
		Commands, Orders, Notes, NoteLength, Scroll int
	}{b, d, CommandsPerDecision, IntentsPerDecision, NotesKept, NoteLength, MaxScroll})
	return text.String()
}

// Notes are the agent's own last words, oldest first.
type Notes []string

// With returns the notes that are kept after one more.
func (n Notes) With(note string) Notes {
	return append(slices.Clone(n[max(0, len(n)-NotesKept+1):]), note)
}

// String words the notes for the agent.
func (n Notes) String() string {
	list, _ := json.Marshal(append(Notes{}, n...)) // strings always marshal
	return "Your last notes, oldest first: " + string(list)
}

// Question is the only way that visual mode asks an agent anything.
func (d Display) Question(instructions, text string, shot []byte) *tasks.Question {
	return &tasks.Question{Prompt: record.Prompt{
		Instructions: instructions,
		Messages:     []record.Message{{Role: "user", Text: text, Image: record.NewImage(shot)}},
		Schema:       schema(d.extent()),
	}}
}
