package record

import (
	"encoding/json"
	"regexp"
	"strings"
)

const (
	// folder is a name and the separator after it. It may have spaces, as "Program Files (x86)" does.
	folder = `(?:[^\s"'\x60/\\]+|[^\s"'\x60/\\.,:;]+(?: [\pL\pN(][^\s"'/\\,:;]*){1,2})(?:/|\\+)`
	// beforePath is what cannot be the middle of a word, a fraction or a URL.
	beforePath = `(^|[^\pL\pN_/\\.~%)\]}*]|\\[nt])`
)

var (
	// folders matches those of a path in any text: Unix or Windows, absolute or not.
	folders = regexp.MustCompile(beforePath + `(?:(?:~|\.\.?)/(?:` + folder + `)*|(?:(?:file://)?/|[A-Za-z]:(?:/|\\+)|\\\\+)(?:` + folder + `)+)`)
	// commandFolders matches those of a command's words. Trials are named by what it leaves, so it must not change.
	commandFolders = regexp.MustCompile(`(^|[\s"'=(\[])(?:[A-Za-z]:|~|\.\.?)?[/\\](?:[^\s"'/\\]+[/\\])*`)

	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// WithoutFolders cuts every path in text down to its last name.
func WithoutFolders(text string) string {
	for strings.ContainsAny(text, `/\`) {
		cut := folders.ReplaceAllString(text, "$1")
		if cut == text {
			break
		}
		text = cut
	}
	return text
}

// EditStrings puts each string of a JSON document through edit, and keeps all
// other bytes. Text that is no JSON goes through it whole.
func EditStrings(document string, edit func(string) string) string {
	if !json.Valid([]byte(document)) {
		return edit(document)
	}
	return jsonString.ReplaceAllStringFunc(document, func(literal string) string {
		var text string
		_ = json.Unmarshal([]byte(literal), &text) // the document is valid
		edited := edit(text)
		if edited == text {
			return literal
		}
		quoted, _ := json.Marshal(edited) // a string always marshals
		return string(quoted)
	})
}
