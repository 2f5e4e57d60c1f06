package viewer

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/eval/files"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func inStudy(b record.Bundle, evaluation string) record.Bundle {
	practice, _ := scenario.Builtin("practice")
	practice.Seats = b.Run.Place().Of
	b.Run.Spec.Settings = must(json.Marshal(practice))
	b.Run.Trial = &record.Trial{Eval: evaluation, ID: b.Run.ID, Condition: b.Run.Spec.AgentName()}
	return b
}

func TestASiteOpensFromAFolderAndFromAHost(t *testing.T) {
	seats := sharedMatch("m")
	s := serve(t, inStudy(scripted("a", "P."), "</template>"), sampleMatch("other", 1))
	must(s.store.Import(inStudy(seats[0], "</template>"), inStudy(seats[1], "</template>")))
	root := t.TempDir()
	must(WriteSite(t.Context(), filepath.Join(root, "site"), s.store, "</template>", files.WriteEvaluation))
	host := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer host.Close()

	folder := &url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(root, "site", SiteIndex))}
	for _, page := range []tab{visit(t, "", folder.String()), visit(t, host.URL, host.URL+"/site/")} {
		leave := func(selector string) {
			t.Helper()
			page.do(page.page.Navigate(page.ctx, func() error { page.click(selector); return nil }))
		}
		page.reportHas("Evaluation “</template>”")
		page.is(`document.querySelector(".article").shadowRoot.querySelector("a[href$='/m-2']").getAttribute("href")`, "match-m.html#/run/m-2")
		page.is(`document.querySelector("a[download]").getAttribute("href")`, siteBundle)
		page.click(".top nav a")
		page.seesOnly(agents, "model-first|model-second|model-a")
		leave(agents + ":not(.rival)")
		page.seesOnly("h1, .entries q", "model-second|<b>Peace</b>|Agreed")
		leave(".facts a")
		page.reportHas("model-a")
	}
}

func TestASiteHoldsNothingOfThisMachineAndReplacesOnlyASite(t *testing.T) {
	const home = "/home/ann/private"
	program, model := sampleMatch("a", 1), sampleMatch("b", 1)
	program.Run.Spec = record.Spec{Task: "openfront", Agent: "exec:" + home + "/bot", Program: &record.Program{Dir: home}}
	program.Run.Status, program.Run.Reason = record.Failed, "cannot read "+home+"/weights"
	program.Steps[0].Attempts[0].Stderr, program.Steps[0].Plan.Claim = "in "+home+"/bot.py", "read "+home+"/book"
	model.Run.Spec.Model.BaseURL = "https://private:private@models.example/v1?key=private"
	program, model = inStudy(program, "study"), inStudy(model, "study")
	s, dir := serve(t, program, model, inStudy(sampleMatch("c", 1), "another")), t.TempDir()
	token := must(Token(s.store.Dir()))
	check(os.WriteFile(filepath.Join(dir, "CNAME"), nil, 0o600))
	must(WriteSite(t.Context(), dir, s.store, "another", files.WriteEvaluation))
	must(WriteSite(t.Context(), dir, s.store, "study", files.WriteEvaluation))

	var names []string
	for _, entry := range must(os.ReadDir(dir)) {
		names = append(names, entry.Name())
		text := string(must(os.ReadFile(filepath.Join(dir, entry.Name()))))
		if entry.Name() == siteBundle {
			text = string(must(io.ReadAll(must(gzip.NewReader(strings.NewReader(text))))))
		}
		for _, secret := range []string{"private", token, s.store.Dir()} {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s has %s", entry.Name(), text[max(0, at-80):at+len(secret)])
			}
		}
	}
	if diff := cmp.Diff([]string{"CNAME", siteBundle, SiteIndex, "match-a.html", "match-b.html"}, names); diff != "" {
		t.Error(diff)
	}

	check(os.WriteFile(filepath.Join(dir, SiteIndex), []byte("my own"), 0o600))
	for _, name := range []string{"study", "a"} {
		if _, err := WriteSite(t.Context(), dir, s.store, name, files.WriteEvaluation); !errors.Is(err, record.ErrInput) || string(must(os.ReadFile(filepath.Join(dir, SiteIndex)))) != "my own" {
			t.Errorf("%s over a page of the user's: %v", name, err)
		}
	}
}
