package client

import (
	"embed"
	"encoding/json"
	"sync"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/tasks/openfront/release"
)

//go:embed page/*.js unseen/*.js worker/*.js
var files embed.FS

// initScript is the page's scripts with the worker's inside them as text.
var initScript = sync.OnceValue(func() string {
	return "{const WORKER_SOURCE = " + quote(release.WorkerScript()+browser.Bundle(files, "worker")) + ";\n" + release.PageScript() + browser.Bundle(files, "page") + "}"
})

func quote(text string) string {
	quoted, _ := json.Marshal(text) // strings always marshal
	return string(quoted)
}
