package guard

import (
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// MessageLength is the most characters in a message to rivals.
const MessageLength = 200

// WithTalk adds a message to the fields of a reply, if there is anyone to address.
func WithTalk(f Form, addressees []string) Form {
	if addressees == nil {
		return f
	}
	spell := func(given string) (string, error) { return only(given, spellings(given, addressees)) }
	return append(slices.Clip(f), Field{Name: "to", Type: String, Spell: spell}, Field{Name: "message", Type: String, NoteLength: MessageLength, Optional: true})
}

// Talk approves a message, and returns nil for an empty one. Whom it was meant for is never guessed.
// Its paths are cut down to file names, since it goes into other agents' prompts and records.
func Talk(to string, message *string, addressees []string) (*record.Talk, error) {
	switch {
	case message == nil || strings.TrimSpace(*message) == "":
		return nil, nil
	case !slices.Contains(addressees, to):
		return nil, Refuse(record.InvalidShape, "A message needs to, which is one of %s, and not %.40q.", strings.Join(addressees, ", "), to)
	}
	return &record.Talk{To: to, Text: record.WithoutFolders(*message)}, nil
}
