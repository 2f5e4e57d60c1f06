package client

import (
	"embed"
	"encoding/json"
	"sync"

	"github.com/ofb-project/ofb/browser"
)

//go:embed page/*.js unseen/*.js worker/*.js
var files embed.FS

// initScript is the page's scripts with the worker's inside them as text.
var initScript = sync.OnceValue(func() string {
	return "{const WORKER_SOURCE = " + quote(browser.Bundle(files, "worker")) + ";\n" + browser.Bundle(files, "page") + "}"
})

func quote(text string) string {
	quoted, _ := json.Marshal(text) // strings always marshal
	return string(quoted)
}
