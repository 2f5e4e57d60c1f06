package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
)

// wordGap is what may stand between two words of a name. Next to a digit it could be a sign, or part two numbers.
var wordGap = regexp.MustCompile(`(\pL)[ _-]+(\pL)| ?(:) ?`)

// bare is a name without its case, its spacing and the marks around it.
func bare(name string) string {
	return wordGap.ReplaceAllString(strings.Trim(Fold(name), ` '"*%`), "$1$2$3")
}

// OneOf returns a Field's Spell for a list of words.
func OneOf(words ...string) func(string) (string, error) {
	return func(given string) (string, error) { return only(given, spellings(given, words)) }
}

// spellings lists the words that given may stand for: itself, or else those that differ only in what bare removes.
func spellings(given string, words []string) []string {
	if slices.Contains(words, given) {
		return []string{given}
	}
	want := bare(given)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return bare(word) != want })
}

func only(given string, found []string) (string, error) {
	switch len(found) {
	case 0:
		return given, nil
	case 1:
		return found[0], nil
	}
	return given, Refuse(record.UnknownAction, "%.80q could be %s. Copy one of them exactly.", given, strings.Join(found, " or "))
}
