// Package viewer shows stored runs in a browser: as a read-only server, as one
// offline file, or as a static site. What a run means (flags, targets, where two runs part) is
// worked out here; the modules in web/ only draw it.
package viewer

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"mime"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

const servedPolicy = lockdown + "script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"

// Server answers the viewer's requests from one data folder. It changes nothing there.
type Server struct {
	data  *store.Folder
	mux   *http.ServeMux
	login login
}

// New returns a Server for a folder, which need not hold a store yet. It answers only those who have the token.
func New(data *store.Folder, token string) *Server {
	s := &Server{data: data, mux: http.NewServeMux(), login: login{token: token, single: rand.Text()}}
	s.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = pageTemplate.Execute(w, servedPage(data.Dir)) // fails only if the browser has gone
	})
	s.mux.HandleFunc("GET /web/{name}", serveAsset)
	s.mux.HandleFunc("GET /api/report/style", serveReportStyle)
	s.mux.HandleFunc("GET /api/runs", s.list)
	s.mux.HandleFunc("GET /api/version", s.version)
	s.handle("GET /api/evaluations", serveEvaluations)
	s.handle("GET /api/report", serveReport)
	s.handle("GET /api/runs/{run}", serveTimeline)
	s.handle("GET /api/runs/{run}/steps/{step}", serveStep)
	s.handle("GET /api/runs/{run}/html", serveFile)
	s.handle("GET /api/compare/{a}/{b}", serveComparison)
	s.handle("GET /api/images/{hash}", serveImage)
	return s
}

// Serve returns nil when ctx ends, since that is how a server is meant to stop.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// ServeHTTP answers only to loopback names. Otherwise any web page could read
// the store, by pointing a name of its own at this machine.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host) {
		http.Error(w, "ofb view answers only as localhost, 127.0.0.1 or [::1]", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", servedPolicy)
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("Referrer-Policy", "no-referrer")
	if r = s.login.admit(w, r); r != nil {
		s.mux.ServeHTTP(w, r)
	}
}

func (s *Server) handle(pattern string, serve func(*store.Store, http.ResponseWriter, *http.Request) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		st, err := s.data.Current()
		if err == nil {
			err = serve(st, w, r)
		}
		fail(w, err)
	})
}

// version changes with anything in the data folder. A page asks for it often, and for its data only when it has.
func (s *Server) version(w http.ResponseWriter, _ *http.Request) {
	var version string
	st, err := s.data.Current()
	if err == nil {
		version, err = st.Version()
	}
	if err == nil || errors.Is(err, store.ErrNotFound) {
		err = sendJSON(w, version)
	}
	fail(w, err)
}

// fail reports err, if there is one, as the text that the page will show.
func fail(w http.ResponseWriter, err error) {
	switch {
	case errors.Is(err, store.ErrNotFound):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, record.ErrInput):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func send(w http.ResponseWriter, kind string, body []byte) {
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(body) //nolint:gosec // JSON, a PNG, an embedded file or escaped HTML; fails only if the browser has gone
}

func sendJSON(w http.ResponseWriter, v any) error {
	body, err := json.Marshal(v)
	if err == nil {
		send(w, "application/json", body)
	}
	return err
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	body, err := web.ReadFile("web/" + name)
	kind, known := assetTypes[path.Ext(name)]
	if err != nil || !known {
		http.NotFound(w, r)
		return
	}
	send(w, kind+"; charset=utf-8", body)
}

// serveTimeline leaves out the frames before ?frames_from, which a page that follows a live run already has.
func serveTimeline(st *store.Store, w http.ResponseWriter, r *http.Request) error {
	_, t, err := load(st, r.PathValue("run"))
	if err != nil {
		return err
	}
	from, _ := strconv.Atoi(r.URL.Query().Get("frames_from"))
	for i := range min(from, len(t.Decisions)) {
		t.Decisions[i].Board.Frame = nil
	}
	return sendJSON(w, t)
}

func serveStep(st *store.Store, w http.ResponseWriter, r *http.Request) error {
	index, err := strconv.ParseUint(r.PathValue("step"), 10, 31)
	if err != nil {
		return record.BadInput("%q is not the number of a decision", r.PathValue("step"))
	}
	b, err := stored(st)(r.PathValue("run"), int(index), 1)
	if err == nil {
		_, err = inherit(b, stored(st))
	}
	if err != nil {
		return err
	}
	if len(b.Steps) == 0 {
		return record.Errorf(store.ErrNotFound, "run %s has no decision %d", b.Run.ID, index)
	}
	b.Steps[0].Offer.Board = record.Board{} // the timeline has it
	return sendJSON(w, b.Steps[0])
}

func serveFile(st *store.Store, w http.ResponseWriter, r *http.Request) error {
	run, err := st.Run(r.PathValue("run"))
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := WriteHTML(&file, st, run.ID); err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "ofb-" + run.Place().Match + ".html"}))
	send(w, "text/html; charset=utf-8", file.Bytes())
	return nil
}

func serveComparison(st *store.Store, w http.ResponseWriter, r *http.Request) error {
	a, first, err := load(st, r.PathValue("a"))
	if err != nil {
		return err
	}
	b, second, err := load(st, r.PathValue("b"))
	if err != nil {
		return err
	}
	c := compare(a, b)
	c.Runs = [2]timeline{first, second}
	return sendJSON(w, c)
}

func serveImage(st *store.Store, w http.ResponseWriter, r *http.Request) error {
	png, err := st.Image(r.PathValue("hash"))
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	send(w, "image/png", png)
	return nil
}
