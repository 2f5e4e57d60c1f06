package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newStore(t testing.TB) *Store {
	s := must(Open(filepath.Join(t.TempDir(), "odd #name?%20")))
	t.Cleanup(func() { check(s.Close()) })
	return s
}

// sampleStep is about as large as a real decision with a model.
func sampleStep(i int) record.Step {
	var menu []record.Entry
	for n := range 30 {
		id := fmt.Sprintf("attack:p%d:%d", n, i)
		menu = append(menu, record.Entry{ID: id, Label: "Attack a rival with 12,345 troops", Slots: []int{1, 2}, Intent: json.RawMessage(`{"type":"attack","troops":123450}`)})
	}
	return record.Step{
		Index: i,
		Offer: record.Offer{Tick: 100 * i, Menu: menu, Board: record.Board{
			Standings: []record.Standing{{ID: "me", TerritoryPercent: float64(i)}},
			Frame:     &record.Frame{Cell: 8, Runs: bytes.Repeat([]byte{byte(i), 3, 1, 9}, 800)},
		}},
		Attempts: []record.Attempt{{Request: string(must(json.Marshal(menu))), Called: true, LatencyMS: 812.5, Usage: record.Usage{CostUSD: 0.25}}},
		Plan:     &record.Plan{Actions: []record.Action{{ID: menu[0].ID}, {ID: "hold:2"}}},
		Outcome:  &record.Outcome{Next: record.Continue, Hashes: []record.Hash{{Turn: i, Value: 1234567890123456789}}},
	}
}

func put(w *Writer, steps ...record.Step) {
	for _, step := range steps {
		check(w.Offer(step.Offer))
		for _, a := range step.Attempts {
			check(w.Attempt(a))
		}
		check(w.Plan(*step.Plan))
		check(w.Outcome(*step.Outcome))
	}
}

func finish(s *Store, run record.Run, steps ...record.Step) string {
	w := must(s.Create(run))
	put(w, steps...)
	w.Run.Status = record.Finished
	w.Run.Result = &record.Result{Match: &record.Match{Board: record.Board{Frame: &record.Frame{Cell: 4}}}}
	check(w.End())
	return w.Run.ID
}

func TestARunReadsBackAsWritten(t *testing.T) {
	s := newStore(t)
	steps := []record.Step{sampleStep(0), sampleStep(1), sampleStep(2)}
	id := finish(s, record.Run{}, steps...)
	for _, ref := range []string{id, id[:3], "last"} {
		b := must(s.Bundle(ref))
		if diff := cmp.Diff(steps, b.Steps); diff != "" {
			t.Errorf("steps of %q: %s", ref, diff)
		}
		if b.Run.Totals.Usage.CostUSD != 0.75 || b.Run.Result.Match.Board.Frame.Cell != 4 {
			t.Errorf("run: %+v", b.Run)
		}
	}
	if diff := cmp.Diff(steps[1:2], must(s.Slice(id, 1, 1)).Steps); diff != "" {
		t.Errorf("slice: %s", diff)
	}
	if got := must(s.Summaries(Filter{}))[0].Summary; got.Actions["attack:p0:2"] != 1 || got.Actions["hold:2"] != 3 || len(got.Territory) != 3 {
		t.Errorf("summary: %+v", got)
	}
	for _, ref := range []string{"", "%", "zz"} {
		if _, err := s.Run(ref); !errors.Is(err, ErrNotFound) || !errors.Is(err, record.ErrInput) {
			t.Errorf("Run(%q): %v", ref, err)
		}
	}
}

func TestPartsComeInOrderAndStay(t *testing.T) {
	s := newStore(t)
	w := must(s.Create(record.Run{}))
	defer w.Release()
	check(w.Offer(record.Offer{}))
	if w.Outcome(record.Outcome{}) == nil || w.Offer(record.Offer{}) == nil {
		t.Error("a step went on without its plan")
	}
	check(w.Plan(record.Plan{}))
	check(w.Outcome(record.Outcome{}))
	if w.Outcome(record.Outcome{}) == nil {
		t.Error("a step took a second outcome")
	}
	if _, err := s.writes.Exec(`UPDATE parts SET body = x''`); err == nil {
		t.Error("a part was overwritten")
	}
}

func TestARunWithoutItsProcessIsInterrupted(t *testing.T) {
	s := newStore(t)
	w := must(s.Create(record.Run{}))
	put(w, sampleStep(0))
	if run := must(s.Run("last")); run.Status != record.Running || run.Totals.Decisions != 1 {
		t.Errorf("live run: %+v", run)
	}
	if _, err := s.Continue("last"); err == nil || !strings.Contains(err.Error(), "another ofb process") {
		t.Errorf("second writer: %v", err)
	}
	w.Release()
	all := must(s.Summaries(Filter{Status: record.Interrupted}))
	if len(all) != 1 || all[0].Run.Totals.ModelCalls != 1 || all[0].Summary.Actions["hold:2"] != 1 {
		t.Fatalf("interrupted runs: %+v", all)
	}
	w = must(s.Continue("last"))
	defer w.Release()
	put(w, sampleStep(1))
	if w.Run.Totals.Decisions != 2 {
		t.Errorf("totals: %+v", w.Run.Totals)
	}
}

func TestWhatIsStoredDoesNotDependOnAPassword(t *testing.T) {
	s := newStore(t)
	secret.New("neutral")
	secret.New("finished")
	step := sampleStep(0)
	step.Plan.Actions[0].ID = "expand:neutral:100"
	finish(s, record.Run{}, step)
	if b := must(s.Bundle("last")); b.Run.Status != record.Finished || !cmp.Equal(b.Steps[0].Plan, step.Plan) {
		t.Errorf("the run is %s, with the plan %+v", b.Run.Status, b.Steps[0].Plan)
	}
}

func TestExportImportAndPrune(t *testing.T) {
	s, other := newStore(t), newStore(t)
	step := sampleStep(0)
	image := record.NewImage([]byte("png"))
	step.Attempts[0].Image = image
	run := record.Run{Verified: new(true), Reason: `open /home/ann/x.json: gone`, Spec: record.Spec{
		Machine: record.Machine{Where: "/home/ann/game"}, Agent: "exec:python3 /home/ann/bot.py", Model: &record.Model{BaseURL: "http://ann:pw@localhost/v1"},
	}}
	first, second := finish(s, run, step), finish(s, run, step)

	text := must(json.Marshal(must(s.Export(first))))
	if bytes.Contains(text, []byte("ann")) {
		t.Errorf("the export names this machine: %.600s", text)
	}
	var e record.Export
	check(json.Unmarshal(text, &e))
	if !must(other.Import(e.Bundle())) || must(other.Import(e.Bundle())) || must(s.Import(e.Bundle())) {
		t.Error("want a run added once, and not to its own store")
	}
	got := must(other.Run(first))
	if got.Origin != record.FromExport || got.Verified != nil || got.Spec.Agent != "exec:python3 bot.py" || string(must(other.Image(image.Hash))) != "png" {
		t.Errorf("imported: %+v", got)
	}

	if p := must(s.Prune([]string{first})); p.Frames != 2 || p.Images != 0 {
		t.Errorf("an image that another run shows must stay: %+v", p)
	}
	if p := must(s.Prune([]string{second})); p.Images != 1 || len(must(s.Export(second)).Images) != 0 {
		t.Errorf("pruned %+v", p)
	}
	check(s.AddFrames(first, map[int]*record.Frame{0: {Cell: 2}}))
	check(s.Amend(first, func(r *record.Run) { r.Verified = new(false) }))
	if b := must(s.Bundle(first)); b.Steps[0].Offer.Board.Frame.Cell != 2 || *b.Run.Verified {
		t.Errorf("amended: %+v", b.Run)
	}
}

func TestBadImportsAreRefused(t *testing.T) {
	s := newStore(t)
	forged := record.Step{Attempts: []record.Attempt{{Image: &record.Image{Hash: "00", PNG: []byte("x")}}}}
	for name, b := range map[string]record.Bundle{
		"path":  {Run: record.Run{ID: "../x"}},
		"gap":   {Run: record.Run{ID: "a"}, Steps: []record.Step{{Index: 1}}},
		"image": {Run: record.Run{ID: "a"}, Steps: []record.Step{forged}},
	} {
		if _, err := s.Import(b); !errors.Is(err, record.ErrInput) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestManyOpenAndWriteOneNewStore(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			s := must(Open(dir))
			defer s.Close()
			finish(s, record.Run{}, sampleStep(0), sampleStep(1))
		})
	}
	group.Wait()
	s := must(Open(dir))
	defer s.Close()
	if runs := must(s.Runs(Filter{Status: record.Finished})); len(runs) != 6 {
		t.Errorf("%d runs, want 6", len(runs))
	}
}

func TestMigrationsFailWhole(t *testing.T) {
	s := newStore(t)
	id := finish(s, record.Run{}, sampleStep(0))
	later := func(sql string) fstest.MapFS {
		return fstest.MapFS{
			"001_runs.sql":  {Data: must(os.ReadFile("migrations/001_runs.sql"))},
			"900_later.sql": {Data: []byte("-- +goose Up\n" + sql)},
		}
	}
	if _, err := open(s.dir, later("DELETE FROM runs;\nSELECT * FROM missing;")); err == nil {
		t.Fatal("a broken migration passed")
	}
	again := must(Open(s.dir))
	if len(must(again.Bundle(id)).Steps) != 1 {
		t.Error("half a migration stayed")
	}
	check(again.Close())

	check(must(open(s.dir, later("CREATE TABLE later (x);"))).Close())
	if _, err := Open(s.dir); err == nil || !strings.Contains(err.Error(), "newer ofb") {
		t.Errorf("a newer store: %v", err)
	}
}

func sampleMatch() []record.Step {
	steps := make([]record.Step, 100)
	for i := range steps {
		steps[i] = sampleStep(i)
	}
	return steps
}

func BenchmarkWriteMatch(b *testing.B) {
	s, steps := newStore(b), sampleMatch()
	for b.Loop() {
		finish(s, record.Run{}, steps...)
	}
}

func BenchmarkSummariesOf1000Matches(b *testing.B) {
	s, steps := newStore(b), sampleMatch()
	for range 1000 {
		w := must(s.Create(record.Run{}))
		w.Steps, w.Run.Status = steps, record.Finished
		check(w.End())
	}
	for b.Loop() {
		must(s.Summaries(Filter{}))
	}
}
