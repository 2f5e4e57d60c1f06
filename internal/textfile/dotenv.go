package textfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/ofb-project/ofb/internal/errkind"
)

// endComment matches a line whose unquoted value, perhaps empty, a comment follows.
// godotenv would take some of those comments for part of the value.
var endComment = regexp.MustCompile(`(?m)^([^=#\n]*=(?:[ \t]*[^\s"'#].*?)??)[ \t]+#.*$`)

// ParseDotenv keeps dollar signs and backslashes as they are: expanding them
// would silently change a password or a Windows path.
func ParseDotenv(text string) (map[string]string, error) {
	// Private-use characters stand in for them while godotenv reads.
	hide, show := strings.NewReplacer("$", "\uE024", `\`, "\uE05C"), strings.NewReplacer("\uE024", "$", "\uE05C", `\`)
	text = endComment.ReplaceAllString(hide.Replace(text), "$1") + "\n"
	values, err := godotenv.Unmarshal(text)
	if _, nameless := values[""]; err != nil || nameless {
		// godotenv's own message quotes the file, secrets included.
		return nil, errkind.Errorf(errkind.ErrInput, ".env, line %d: expected NAME=value, with any quote closed", firstBadLine(text))
	}
	for name, value := range values {
		values[name] = show.Replace(value)
	}
	return values, nil
}

func firstBadLine(text string) int {
	return 1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
		values, err := godotenv.Unmarshal(line + "\n")
		_, nameless := values[""]
		return err != nil || nameless
	})
}
