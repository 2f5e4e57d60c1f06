package viewer

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// The files of a site, beside one for each match.
const (
	SiteIndex  = "index.html"
	siteBundle = "bundle.json.gz"
)

func matchFile(id string) string { return "match-" + id + ".html" }

// siteMap is what a page of a static site knows of the others.
type siteMap struct {
	Evaluation string `json:"evaluation"`
	Index      string `json:"index"`
	Bundle     string `json:"bundle"`
	// Files has the page of each run. It, Listing and Style are in the index alone.
	Files   map[string]string `json:"files,omitempty"`
	Listing *listing          `json:"listing,omitempty"`
	Style   string            `json:"style,omitempty"`
}

// BundleWriter writes the export of an evaluation with those runs.
type BundleWriter func(ctx context.Context, w io.Writer, st *store.Store, name string, runs []record.Run) error

// WriteSite writes an evaluation into dir: its report and list, a page for each match, and its
// bundle. It replaces a site that is there, leaves other files alone, and returns how many matches it wrote.
func WriteSite(ctx context.Context, dir string, st *store.Store, name string, bundle BundleWriter) (matches int, err error) {
	runs, isEvaluation, err := st.Select(name)
	if err != nil {
		return 0, err
	} else if !isEvaluation {
		return 0, record.BadInput("%s is a run, and a site is of an evaluation: use --html for one match", name)
	}
	old, err := oldSite(dir)
	if err != nil {
		return 0, err
	}
	// The files take their places only when all are written.
	if err := os.MkdirAll(dir, 0o755); err != nil { //nolint:gosec // it is made to be served
		return 0, record.BadInput("cannot write the site: %w", err)
	}
	draft, err := os.MkdirTemp(dir, ".draft")
	if err != nil {
		return 0, record.BadInput("cannot write the site: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	s := &siteWriter{st: st, dir: draft, siteMap: siteMap{Evaluation: name, Index: SiteIndex, Bundle: siteBundle}}
	if err := s.writeAll(ctx, runs, bundle); err != nil {
		return 0, err
	}
	for _, file := range s.written {
		err = cmp.Or(err, os.Rename(filepath.Join(draft, file), filepath.Join(dir, file)))
	}
	for _, file := range old {
		if err == nil && !slices.Contains(s.written, file) {
			err = os.Remove(filepath.Join(dir, file))
		}
	}
	return len(s.written) - 2, err
}

// oldSite lists the files of the site in dir, and refuses to replace any that ofb did not write.
func oldSite(dir string) ([]string, error) {
	var names []string
	for _, pattern := range []string{SiteIndex, siteBundle, matchFile("*")} {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // only a malformed pattern fails
		names = append(names, found...)
	}
	for _, name := range names {
		if name == siteBundle && names[0] == SiteIndex {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || !bytes.Contains(text, []byte(`,"site":{"evaluation":`)) {
			return nil, record.BadInput("%s is not from a site that ofb wrote: move it, or choose another folder", filepath.Join(dir, name))
		}
	}
	return names, nil
}

type siteWriter struct {
	siteMap
	st      *store.Store
	dir     string
	written []string
}

func (s *siteWriter) writeAll(ctx context.Context, runs []record.Run, bundle BundleWriter) error {
	pages := map[string]string{}
	for _, run := range runs {
		if pages[run.ID] = matchFile(run.Place().Match); run.Place().Index > 0 {
			continue
		}
		data, err := offlineMatch(s.st, run.ID)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		data.Site = &s.siteMap
		if err := s.write(matchFile(run.ID), func(w io.Writer) error { return writeOffline(w, data, "") }); err != nil {
			return err
		}
	}
	if err := s.write(siteBundle, func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		return errors.Join(bundle(ctx, packed, s.st, s.Evaluation, runs), packed.Close())
	}); err != nil {
		return err
	}
	return s.write(SiteIndex, func(w io.Writer) error { return s.index(w, pages) })
}

func (s *siteWriter) index(w io.Writer, pages map[string]string) error {
	scores, err := report.Load(s.st, s.Evaluation)
	if err != nil {
		return err
	}
	var article bytes.Buffer
	if err := scores.Article(&article, func(runs []string) string {
		if len(runs) == 1 {
			return pages[runs[0]] + linkTo(runs)
		}
		return linkTo(runs)
	}); err != nil {
		return err
	}
	list, err := newListing(s.st, store.Filter{Eval: s.Evaluation})
	if err != nil {
		return err
	}
	// A match that began meanwhile has no page.
	list.Runs = slices.DeleteFunc(list.Runs, func(r row) bool { return pages[r.ID] == "" })
	whole := s.siteMap
	whole.Files, whole.Listing, whole.Style = pages, &list, reportStyle
	return writeOffline(w, &offline{Runs: []offlineRun{}, Site: &whole}, template.HTML(article.String())) //nolint:gosec // the report's template escaped it
}

func (s *siteWriter) write(name string, fill func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(s.dir, name))
	if err != nil {
		return err
	}
	s.written = append(s.written, name)
	return errors.Join(fill(file), file.Close())
}
