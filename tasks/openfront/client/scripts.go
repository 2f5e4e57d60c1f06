package client

import (
	"embed"
	"encoding/json"
	"io/fs"
	"strings"
	"sync"
)

//go:embed page/*.js worker/*.js
var scripts embed.FS

// initScript is the page's scripts with the worker's inside them as text.
var initScript = sync.OnceValue(func() string {
	return "{const WORKER_SOURCE = " + quote(bundle("worker")) + ";\n" + bundle("page") + "}"
})

// bundle joins a folder's scripts in one scope, out of the game's sight.
func bundle(dir string) string {
	var all strings.Builder
	names, _ := fs.Glob(scripts, dir+"/*.js") // the pattern is well formed
	for _, name := range names {
		source, _ := scripts.ReadFile(name) // it is embedded
		all.Write(source)
	}
	return "(() => {'use strict';\n" + all.String() + "})();"
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // strings always marshal
	return string(quoted)
}
