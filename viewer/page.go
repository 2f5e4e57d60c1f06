package viewer

import (
	"crypto/rand"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/ofb-project/ofb/record"
)

//go:embed web/*.js web/*.css web/*.svg web/page.html
var web embed.FS

var pageTemplate = template.Must(template.ParseFS(web, "web/page.html"))

// lockdown is the part of the content security policy that the server and the
// offline file share. With Trusted Types on, no string can become markup.
const lockdown = "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; "

// page fills page.html.
type page struct {
	Icon    template.URL
	Styles  []template.URL
	Preload []template.URL
	Main    template.URL

	// The rest is set for the offline file only.
	Policy, Nonce string
	Imports       template.HTML
	Data          *offline
}

// offline is every answer that the match page would get from the server.
type offline struct {
	// Runs has one for each seat.
	Runs   []offlineRun      `json:"runs"`
	Images map[string][]byte `json:"images"`
}

type offlineRun struct {
	Timeline timeline      `json:"timeline"`
	Steps    []record.Step `json:"steps"`
}

func assets(pattern string) []string {
	names, _ := fs.Glob(web, "web/"+pattern) // only a malformed pattern fails
	return names
}

// servedPage names every module at once, so that the browser need not find them import by import.
func servedPage() page {
	p := page{Icon: "web/icon.svg", Main: "web/main.js"}
	for _, name := range assets("*.css") {
		p.Styles = append(p.Styles, template.URL(name)) //nolint:gosec // an embedded file's name
	}
	for _, name := range assets("*.js") {
		p.Preload = append(p.Preload, template.URL(name)) //nolint:gosec // an embedded file's name
	}
	return p
}

// WriteHTML writes a run's page as one file that opens offline.
func WriteHTML(w io.Writer, e record.Export) error {
	data, seats := &offline{Images: e.Images}, e.Seats()
	for _, b := range seats {
		run := offlineRun{Timeline: newTimeline(b).among(seats)}
		for _, step := range b.Steps {
			step.Offer.Board = record.Board{} // the timeline has it
			run.Steps = append(run.Steps, step)
		}
		data.Runs = append(data.Runs, run)
	}
	p := page{Icon: inline("web/icon.svg"), Nonce: rand.Text(), Data: data}
	p.Policy = lockdown + "script-src 'nonce-" + p.Nonce + "'; style-src data:; img-src data:"
	for _, name := range assets("*.css") {
		p.Styles = append(p.Styles, inline(name))
	}
	modules := map[string]template.URL{}
	for _, name := range assets("*.js") {
		modules["ofb/"+path.Base(name)] = inline(name)
	}
	imports, _ := json.Marshal(map[string]any{"imports": modules})     // strings always marshal
	p.Imports, p.Main = template.HTML(imports), modules["ofb/main.js"] //nolint:gosec // embedded files, in base64
	return pageTemplate.Execute(w, p)
}

// inline returns an embedded file as a data URL. A module at such a URL has no
// folder to import from, so its imports are pointed at the import map.
func inline(name string) template.URL {
	source, _ := web.ReadFile(name) // embedded
	text := strings.ReplaceAll(string(source), ` from "./`, ` from "ofb/`)
	return template.URL("data:" + assetTypes[path.Ext(name)] + ";charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(text))) //nolint:gosec // an embedded file
}

// assetTypes is spelled out because Windows takes types from its registry,
// where .js is often text/plain, which no browser runs as a module.
var assetTypes = map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
