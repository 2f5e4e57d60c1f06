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
	"path/filepath"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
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
	// Dir is the data folder, for the commands that a served page shows.
	Dir string

	// The rest is set for the offline file only.
	Policy, Nonce string
	Imports       template.HTML
	Data          *offline
	Report        template.HTML
}

// offline is every answer that a page would get from the server.
type offline struct {
	// Runs has one for each seat.
	Runs   []offlineRun      `json:"runs"`
	Images map[string][]byte `json:"images"`
	Site   *siteMap          `json:"site,omitempty"`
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
func servedPage(dir string) page {
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	p := page{Icon: "web/icon.svg", Main: "web/main.js", Dir: filepath.ToSlash(dir)}
	for _, name := range assets("*.css") {
		p.Styles = append(p.Styles, template.URL(name)) //nolint:gosec // an embedded file's name
	}
	for _, name := range assets("*.js") {
		p.Preload = append(p.Preload, template.URL(name)) //nolint:gosec // an embedded file's name
	}
	return p
}

// WriteHTML writes the page of the match that ref is in as one file that opens offline.
func WriteHTML(w io.Writer, st *store.Store, ref string) error {
	data, err := offlineMatch(st, ref)
	if err != nil {
		return err
	}
	return writeOffline(w, data, "")
}

func offlineMatch(st *store.Store, ref string) (*offline, error) {
	seats, err := st.Seats(ref)
	if err != nil {
		return nil, err
	}
	data, images := &offline{Images: map[string][]byte{}}, map[string][]byte{}
	read, played := exported(st, images), make([]record.Bundle, len(seats))
	for i, seat := range seats {
		b, t, err := loadSeat(st, read, seat.ID)
		if err != nil {
			return nil, err
		}
		for j, step := range b.Steps {
			b.Steps[j].Offer.Board = record.Board{} // the timeline has it
			for _, s := range t.Decisions[step.Index].Shots {
				if png := images[s.Image]; png != nil {
					data.Images[s.Image] = png
				}
			}
		}
		played[i], data.Runs = b, append(data.Runs, offlineRun{t, b.Steps})
	}
	for i := range data.Runs {
		data.Runs[i].Timeline = data.Runs[i].Timeline.among(played)
	}
	return data, nil
}

func writeOffline(w io.Writer, data *offline, report template.HTML) error {
	p := page{Icon: inline("web/icon.svg"), Nonce: rand.Text(), Data: data, Report: report}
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
