package browser

import (
	"embed"
	"io/fs"
	"strings"
)

// Bundle joins a folder's scripts, in the order of their names, in one scope
// that the page's own scripts cannot see.
func Bundle(scripts embed.FS, dir string) string {
	var all strings.Builder
	names, _ := fs.Glob(scripts, dir+"/*.js") // the pattern is well formed
	for _, name := range names {
		source, _ := scripts.ReadFile(name) // it is embedded
		all.Write(source)
	}
	return "(() => {'use strict';\n" + all.String() + "})();"
}
