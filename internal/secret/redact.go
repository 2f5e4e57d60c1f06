package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// minLength keeps a placeholder key such as "x" from blanking ordinary text.
const minLength = 6

// known is process-wide on purpose: a secret must not leak through code that was never told of it.
var known struct {
	sync.RWMutex
	forms    []string
	replacer *strings.Replacer
}

func remember(s string) {
	if len(s) < minLength {
		return
	}
	known.Lock()
	defer known.Unlock()
	if slices.Contains(known.forms, s) {
		return
	}
	known.forms = append(known.forms, s, inJSON(s), inJSON(inJSON(s)), url.QueryEscape(s), url.PathEscape(s),
		html.EscapeString(s), base64.RawStdEncoding.EncodeToString([]byte(s)))
	slices.SortFunc(known.forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pairs := make([]string, 0, 2*len(known.forms))
	for _, form := range known.forms {
		pairs = append(pairs, form, Mask)
	}
	known.replacer = strings.NewReplacer(pairs...)
}

func inJSON(s string) string {
	quoted, _ := json.Marshal(s) // a string always marshals
	return string(quoted[1 : len(quoted)-1])
}

// Redact replaces every secret made by New, raw or in a usual encoding, with Mask.
func Redact(text string) string {
	known.RLock()
	defer known.RUnlock()
	if known.replacer == nil {
		return text
	}
	return known.replacer.Replace(text)
}
