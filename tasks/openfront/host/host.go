// Package host finds the copy of the game that the user means, serves it if it
// is a folder, and reads its maps. It needs no browser.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/arena"
	"github.com/ofb-project/ofb/tasks/openfront/release"
)

const (
	// gameFetch is how long the game's server may take over one file. A
	// development server compiles each on first use.
	gameFetch = time.Minute
	// gameFileBytes is the largest script or map that ofb reads from it.
	gameFileBytes = 64 << 20
)

// Game is a copy of the client that can be reached over HTTP.
type Game struct {
	Origin string
	// Worker is the path of the module that makes the engine's worker.
	Worker string
	// Engine is a fingerprint of the engine's code.
	Engine string
	// Release is the known one that the engine is most like.
	Release release.Release

	assets map[string]string
	web    *http.Client
	server *http.Server
}

// IsPractice reports whether where asks for the practice arena.
func IsPractice(where string) bool { return where == "" || where == record.Practice }

// Open finds the game at a URL or in a folder, or the practice arena. The caller closes it.
func Open(ctx context.Context, where string) (*Game, error) {
	g := &Game{web: &http.Client{
		Timeout:   gameFetch,
		Transport: &http.Transport{},
		// Like the page, ofb stays at the origin that the user named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	err := g.locate(ctx, where)
	if err == nil {
		if err = g.inspect(ctx); errors.Is(err, record.ErrInput) {
			err = fmt.Errorf("%w; %s", err, release.Advice())
		}
	}
	if err != nil {
		_ = g.Close()
		return nil, fmt.Errorf("game %s: %w", where, err)
	}
	return g, nil
}

// Close stops serving a folder.
func (g *Game) Close() error {
	g.web.CloseIdleConnections()
	if g.server == nil {
		return nil
	}
	return g.server.Close()
}

var (
	bareHost      = regexp.MustCompile(`(?i)^([\w.-]+:\d+|([\w-]+\.)*openfront\.io)(/|$)`)
	hostedService = regexp.MustCompile(`(?i)(^|\.)openfront\.(io|dev)\.?$`)
	lobbyLink     = regexp.MustCompile(`/game/|/join/|[#?&]join=`)
)

// URL returns where as a URL, or nothing if it names a folder. A host may be given without its scheme.
func URL(where string) string {
	if strings.Contains(where, "://") {
		return where
	}
	if _, err := os.Stat(where); err != nil && bareHost.MatchString(where) {
		return "http://" + where
	}
	return ""
}

func (g *Game) locate(ctx context.Context, where string) (err error) {
	if IsPractice(where) {
		return g.serve(ctx, arena.Site())
	}
	if link := URL(where); link != "" {
		g.Origin, err = origin(link)
		return err
	}
	site, err := folder(where)
	if err != nil {
		return err
	}
	return g.serve(ctx, site)
}

func origin(link string) (string, error) {
	u, err := url.Parse(link)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", record.BadInput("not an http or https URL")
	case hostedService.MatchString(u.Hostname()):
		return "", record.BadInput("OpenFront's hosted service forbids automated play; host your own copy (%s)", release.Instructions)
	case lobbyLink.MatchString(link):
		return "", record.BadInput("this links to a multiplayer game, and ofb plays single-player only; give just %s://%s", u.Scheme, u.Host)
	}
	return u.Scheme + "://" + u.Host, nil
}

// folder finds the production output in a checkout, or takes dir as that output.
func folder(dir string) (fs.FS, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, record.BadInput("no such folder; give a checkout of OpenFront, its static folder, a URL, or %q", record.Practice)
	} else if err != nil {
		return nil, record.BadInput("%w", err)
	}
	for _, output := range []string{filepath.Join(dir, "static"), dir} {
		if _, err := os.Stat(filepath.Join(output, manifestFile)); err == nil {
			return os.DirFS(output), nil
		}
	}
	return nil, record.BadInput("no production build here (static/%s is missing); build OpenFront %s as %s says",
		manifestFile, release.Tag, release.Instructions)
}

func (g *Game) serve(ctx context.Context, site fs.FS) error {
	handler, err := newHandler(site)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serve folder: %w", err)
	}
	g.Origin = "http://" + listener.Addr().String()
	g.server = &http.Server{Handler: handler, ReadHeaderTimeout: gameFetch}
	go func() { _ = g.server.Serve(listener) }() // it ends with Close
	return nil
}

var errMissing = errors.New("missing")

func (g *Game) get(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.Origin+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := g.web.Do(request)
	if err != nil {
		return nil, fmt.Errorf("its server does not answer: %w", err)
	}
	defer response.Body.Close()
	// Servers of single-page apps answer any unknown path with the page.
	isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	switch {
	case response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusOK && isPage && path != "/":
		return nil, record.BadInput("%s is %w", path, errMissing)
	case response.StatusCode/100 == 3:
		return nil, record.BadInput("%s redirects to %s; name the game's own address", path, response.Header.Get("Location"))
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s: %s", path, response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, gameFileBytes))
}
