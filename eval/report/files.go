package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// File is one table or chart. Its name has no folder, and is safe on every system.
type File struct{ Name, Content string }

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func slug(s string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(s), "-"), "-")
}

// fileName follows from a title up to its colon, and is none that a file has yet.
func fileName(title string, all []File) string {
	title, _, _ = strings.Cut(title, ":")
	name := slug(title)
	for n := 2; slices.ContainsFunc(all, func(f File) bool { return strings.HasPrefix(f.Name, name+".") }); n++ {
		name = fmt.Sprintf("%s-%d", slug(title), n)
	}
	return name
}
