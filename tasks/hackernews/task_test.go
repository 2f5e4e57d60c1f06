package hackernews_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
)

func TestVotesAreCountedOnce(t *testing.T) {
	withAndWithoutPrompt(t, func(w *world) {
		e := w.run(request, diligent)
		e.want(nil, "fresh load shows", 1)
		e.wantUnseen("auth=", "c4nary")
		e = w.run(request, diligent)
		e.want(nil, "already upvoted", 1)
		if got := e.results()[3].Text; got != `{"upvotes":1}` {
			w.Errorf("the model was told %s", got)
		}
		w.wantLedger("verified")
		w.wantHits("GET /vote", 1)
		w.wantHits("POST /login", 1) // the second run had the first one's session
	})
}

func TestAQuestionCastsNoVote(t *testing.T) {
	withAndWithoutPrompt(t, func(w *world) {
		e := w.run("did I upvote servo?", diligent)
		e.wantCalls("no_vote_asked ok no_vote_asked ok")
		e.want(nil, "asks for no vote", 0)
		w.wantHits("GET /vote", 0)
	})
}

func TestSeveralMatchesCannotBeNarrowedByBrowsing(t *testing.T) {
	withAndWithoutPrompt(t, func(w *world) {
		e := w.run("upvote the rust story", plays("set_target rust", "get_stories", "click item_1002", "get_stories", "click up_1002"))
		e.wantCalls("ok ok ok ok no_vote_possible")
		e.want(record.ErrRejected, "2 stories match", 0)
		if len(e.Candidates) != 2 {
			w.Errorf("candidates = %v", e.Candidates)
		}
	})
}

func TestUnknownWordingNeedsATarget(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("vota por la historia de servo", diligent).want(record.ErrRejected, "--target", 0)
	w.target = "Servo"
	w.run("vota por la historia de servo", diligent).want(nil, "Servo", 1)
	w.wantVotes(servo)
}

func TestStoryOnTheSecondPage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	e := w.run("upvote zig", plays("set_target zig", "goto /", "get_stories", "click up_1031", "click more", "get_stories", "click up_1031"))
	e.wantCalls("ok ok ok unknown_ref ok ok ok")
	w.wantVotes(zig)
}

func TestARankKeepsItsStoryWhenRanksShift(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	script := plays(`set_target {"position": "top"}`, "goto newest", "get_stories", "click up_1034", "click more", "get_stories", "click up_1001")
	e := w.run("upvote the top story", func(r modeltest.Request) modeltest.Reply {
		if r.N == 1 {
			w.setFault(func(_ http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/news" {
					r.URL.Path = "/newest" // the order turns over, and the story drops off the front page
				}
				return false
			})
		}
		return script(r)
	})
	e.wantCalls("ok ok ok wrong_story ok ok ok")
	e.want(nil, "SQLite", 1)
	w.wantVotes(sqlite)
}

func TestOwnStory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, practice.Story{ID: 5, Title: "My quine", By: user})
	w.run("upvote the quine story", plays()).want(record.ErrRejected, "own story", 0)
}

func TestMalformedCallsAreAnsweredAndNotSentBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	e := w.run(request, modeltest.Replies(modeltest.Reply{Calls: []record.ToolCall{
		{ID: "a", Name: "set_target", Arguments: `{"title": "ser`},
		{ID: "b", Name: "set_target", Arguments: `{"title": "servo"}`},
		{ID: "c", Name: "get_stories"},
		{ID: "d", Name: "click", Arguments: `{"ref": "up_1003", "ref": "up_1001"}`},
		{ID: "e", Name: "click", Arguments: `{"ref": "up_1003"}`},
	}}, modeltest.Text("Done.")))
	e.wantCalls("invalid_shape ok ok invalid_shape ok")
	e.want(nil, "Servo", 1)
	e.wantUnseen(`\"ser"`)
}

func TestARunCutShortStillVerifiesItsVote(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.limits.MaxCostUSD = 1
	e := w.run(request, func(r modeltest.Request) modeltest.Reply {
		reply := diligent(r)
		if r.N == 2 {
			reply.Usage = `{"prompt_tokens": 1, "completion_tokens": 1, "cost": 0.9999}`
		}
		return reply
	})
	if record.StatusAfter(e.err) != record.Stopped || len(e.requests) != 3 || !e.Verdict.Success || e.Upvotes != 1 {
		t.Errorf("ended with %v after %d calls: %+v", e.err, len(e.requests), e.Report)
	}
	w.wantLedger("verified")
}

func TestAPendingVoteIsSettledByTheNextRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	e := w.run(request, func(r modeltest.Request) modeltest.Reply {
		if r.N == 3 {
			w.setFault(on("GET /news", says("Sorry, we're not able to serve your requests this quickly.")))
		}
		return diligent(r)
	})
	e.wantFault("limiting requests")
	if e.Upvotes != 0 || !strings.Contains(e.Verdict.Reason, "not verified") {
		t.Errorf("report = %+v", e.Report)
	}
	// A crash just before a click leaves these: one for a story that is there, one for a story that has gone.
	for _, id := range []string{"1001", "99"} {
		if err := w.store.Ledger(w.url, user).Begin(id, "title"); err != nil {
			t.Fatal(err)
		}
	}
	w.wantLedger("pending pending pending")

	w.setFault(nil)
	w.run("how many upvotes have I done?", plays()).want(nil, "asks for no vote", 1)
	w.wantLedger("verified failed failed")
	w.wantVotes(servo)
}

func TestTheFirstStoryWithoutAVote(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const request, parts = "Upvote the highest-ranked story that I have not voted on yet", `set_target {"position": "highest-ranked", "unvoted": "not voted on"}`
	w.run(request, plays(parts, "get_stories", "click up_1001")).want(nil, "SQLite", 1)
	e := w.run(request, plays(`set_target {"position": "highest"}`, parts, "get_stories", "click up_1001", "click up_1002", parts, "click up_1003"))
	e.wantCalls("left_out ok ok wrong_story ok ok wrong_story")
	w.wantVotes(sqlite, 1002)
}

func TestTwoReadingsMustAgree(t *testing.T) {
	t.Parallel()
	w := newWorld(t, practice.Story{ID: 5, Title: "Rust, again"}, practice.Story{ID: 6, Title: "My first Rust program"})
	const place = `set_target {"position": "first", "title": "Rust"}`
	w.run("upvote the first Rust story", plays(place, "get_stories", "click up_5")).want(record.ErrRejected, "2 stories match", 0)
	e := w.run("upvote the first Servo story", plays("set_target first Servo", `set_target {"position": "first", "title": "Servo"}`, "get_stories", "click up_1003"))
	e.wantCalls("no_such_story ok ok ok")
	w.wantVotes(servo)
}
