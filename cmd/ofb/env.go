package main

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

// maxTextFile is the size limit of a .env or prompt file.
const maxTextFile = 1 << 20

const dotenvFile = ".env"

// secretNames are redacted from all output, whether or not the command uses them.
var secretNames = append(model.KeyVariables(), "HN_PASSWORD")

// env returns a variable from the environment or else from .env. One that is
// set but empty hides the file's.
func (a *app) env(name string) string {
	for _, pair := range slices.Backward(a.environ) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return a.dotenv[name]
}

// loadEnv reads .env. Its values never enter the process's environment, so no child inherits them.
func (a *app) loadEnv() error {
	// A folder of that name is someone's Python environment.
	if info, err := os.Stat(dotenvFile); err == nil && !info.IsDir() {
		text, err := readText(dotenvFile)
		if err != nil {
			return err
		}
		if a.dotenv, err = parseDotenv(text); err != nil {
			return err
		}
	}
	for _, name := range secretNames {
		secret.New(a.env(name))
	}
	return nil
}

// endComment matches a line whose unquoted value, perhaps empty, a comment follows.
// godotenv would take some of those comments for part of the value.
var endComment = regexp.MustCompile(`(?m)^([^=#\n]*=(?:[ \t]*[^\s"'#].*?)??)[ \t]+#.*$`)

// parseDotenv keeps dollar signs and backslashes as they are: expanding them
// would silently change a password or a Windows path.
func parseDotenv(text string) (map[string]string, error) {
	// Private-use characters stand in for them while godotenv reads.
	hide, show := strings.NewReplacer("$", "\uE024", `\`, "\uE05C"), strings.NewReplacer("\uE024", "$", "\uE05C", `\`)
	text = endComment.ReplaceAllString(hide.Replace(text), "$1") + "\n"
	values, err := godotenv.Unmarshal(text)
	if _, nameless := values[""]; err != nil || nameless {
		// godotenv's own message quotes the file, secrets included.
		return nil, record.Errorf(record.ErrInput, "%s, line %d: expected NAME=value, with any quote closed", dotenvFile, firstBadLine(text))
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

// readText reads a small text file as editors save it: UTF-8, or UTF-16 with a byte order mark.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", record.Errorf(record.ErrInput, "%w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxTextFile+1))
	switch {
	case err != nil:
		return "", record.Errorf(record.ErrInput, "%w", err)
	case len(data) > maxTextFile:
		return "", record.Errorf(record.ErrInput, "%s is larger than %d MB", path, maxTextFile>>20)
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return "", record.Errorf(record.ErrInput, "%s is not UTF-8 text: save it as UTF-8", path)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// expandHome does for a path in .env, or after --flag=, what a shell does elsewhere.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}
