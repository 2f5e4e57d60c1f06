package hackernews_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
)

func TestBadPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.account = login.NewAccount(user, "not the password")
	e := w.run(request, diligent)
	e.want(record.ErrInput, "rejected the user name or password", 0)
	w.wantHits("POST /login", 1)
	if len(e.requests) > 0 {
		t.Error("the model was called")
	}
}

func TestCaptchaIsTriedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setFault(on("POST /login", says(`Validation required. <form method="post"><div class="g-recaptcha" data-sitekey="k"></div></form>`)))
	w.run(request, diligent).wantFault("captcha")
	w.wantHits("POST /login", 1)
}

func TestASiteThatForgetsTheLoginIsTriedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setFault(func(_ http.ResponseWriter, r *http.Request) bool { r.Header.Del("Cookie"); return false })
	w.run(request, diligent).wantFault("does not show the account as logged in")
	w.wantHits("POST /login", 1)
}

func TestThePasswordGoesOnlyIntoTheLoginForm(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	swap := func(from, to string) http.HandlerFunc {
		return w.edited(func(html string) string { return strings.ReplaceAll(html, from, to) })
	}
	for _, page := range []http.HandlerFunc{
		swap(`action="login"`, `action="`+w.elsewhere()+`/login"`),
		swap(`action="login"`, `action="vote?id=1001&how=up"`),
		swap(`value="news"`, `value="vote?id=1001&how=up"`),
		swap(`method="post"`, `method="get"`),
		swap(`type="password"`, `type="text"`),
		http.RedirectHandler("/vote?id=1001&how=up&goto=news", http.StatusFound).ServeHTTP,
	} {
		w.setFault(on("GET /login", page))
		w.run(request, diligent).wantFault("the password was not typed")
	}
	w.wantHits("POST /login", 0)
	w.wantHits("POST /vote", 0)
}

func TestKeptSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run(request, diligent).want(nil, "Servo", 1)
	files := must(filepath.Glob(filepath.Join(w.sessions, "*")))
	if len(files) != 1 {
		t.Fatalf("session files = %v", files)
	}
	if mode := must(os.Stat(files[0])).Mode(); mode.Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the session file has mode %v", mode)
	}

	w.account = login.NewAccount("", "")
	w.run("how many?", plays()).want(nil, "no vote", 1)

	// Another account neither takes over the session nor inherits the count.
	other := must(practice.New(t.TempDir(), "other", password, w.stories))
	w.setFault(func(rw http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.Header.Get("Cookie"), user) && r.Method == http.MethodGet {
			return false
		}
		other.ServeHTTP(rw, r)
		return true
	})
	w.account = login.NewAccount("other", password)
	e := w.run("how many?", plays())
	if e.want(nil, "no vote", 0); e.Account != "other" {
		t.Errorf("account = %q", e.Account)
	}

	if err := os.WriteFile(files[0], []byte("{damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.account = login.FromEnv(func(string) string { return "" }, "HN")
	w.run("how many?", plays()).want(record.ErrInput, "set HN_USERNAME and HN_PASSWORD", 0)
}

func TestAPasswordThatAPageRepeatsReachesNobody(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	echo := `<script>addEventListener("DOMContentLoaded", () => { const p = ` + strconv.Quote(password) + `;
		const forms = [encodeURIComponent(p), encodeURI(p), escape(p), new URLSearchParams({p}), JSON.stringify(p)].join(" ");
		document.querySelector("#bigbox td").append("Echo: " + forms);
		document.querySelector(".titleline > a").append(" " + forms) })</script>`
	w.setFault(on("GET /news", w.edited(func(html string) string { return `<meta charset="utf-8">` + html + echo })))
	e := w.run(request, plays("set_target servo", "read_page", "get_stories", "click up_1003"))
	e.want(nil, "Servo", 1)
	e.wantUnseen("c4nary")
	if text := e.results()[1].Text; !strings.Contains(text, "Echo: [redacted] [redacted] [redacted] p=[redacted]") {
		t.Errorf("the page was read as %s", text)
	}

	w.sessions = t.TempDir()
	w.setFault(on("POST /login", http.RedirectHandler(w.elsewhere()+"/?pw="+url.QueryEscape(password), http.StatusFound).ServeHTTP))
	if e := w.run(request, diligent); e.err == nil || strings.Contains(e.err.Error(), "c4nary") {
		t.Errorf("a redirect ended the run with %v", e.err)
	}
}

func TestAPasswordThatIsAWordOfTheTitleStillFindsTheStory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.account, w.site = login.NewAccount(user, "SQLite"), must(practice.New(t.TempDir(), user, "SQLite", w.stories))
	w.run("upvote the sqlite story", plays("set_target sqlite", "get_stories", "click up_1001")).want(nil, "[redacted]", 1)
	w.wantVotes(sqlite)
}
