package host

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"regexp"

	"github.com/ofb-project/ofb/record"
)

const manifestFile = "asset-manifest.json"

// hole matches a place in index.html that the game's own server would fill.
var hole = regexp.MustCompile(`<%-\s*(?:locals\.)?(\w+)[^%]*%>`)

// newHandler serves production output. Single-player needs no game server behind it.
func newHandler(site fs.FS) (http.Handler, error) {
	index, err := fill(site)
	if err != nil {
		return nil, record.BadInput("unreadable build: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(site))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(index)
	})
	return mux, nil
}

func fill(site fs.FS) ([]byte, error) {
	template, err := fs.ReadFile(site, "index.html")
	if err != nil {
		return nil, err
	}
	manifest, err := fs.ReadFile(site, manifestFile)
	if err != nil {
		return nil, err
	}
	var assets map[string]string
	if err := json.Unmarshal(manifest, &assets); err != nil {
		return nil, err
	}
	values := map[string]string{
		"assetManifest": string(bytes.TrimSpace(manifest)),
		"gitCommit":     `"DEV"`, "gameEnv": `"dev"`, "numWorkers": "1", "cdnBase": `""`,
		"turnstileSiteKey": `""`, "jwtAudience": `"localhost"`, "instanceId": `"ofb"`,
		"manifestHref": assets["manifest.json"], "faviconHref": assets["images/Favicon.svg"],
	}
	// The other holes are pictures for the front page, which nobody sees, and an empty prefix.
	return hole.ReplaceAllFunc(template, func(match []byte) []byte {
		return []byte(values[string(hole.FindSubmatch(match)[1])])
	}), nil
}
