package target_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews/target"
)

func parse(t *testing.T, request, stated string) target.Request {
	t.Helper()
	r, err := target.Parse(request, stated)
	if err != nil {
		t.Fatalf("Parse(%q, %q): %v", request, stated, err)
	}
	return r
}

func TestRequestsThatNameAStory(t *testing.T) {
	for want, requests := range map[string][]string{
		`"servo"`: {
			"upvote the servo story and tell me how many upvotes I've done",
			"upvote the servo story on HN and tell me how many upvotes I’ve done",
			"  UPVOTE   the\u00a0Sérvo\u200b story!  ", "upvote servo", "Up-vote servo, please.", "upvote servo, thanks",
			"'upvote the servo story'", "upvote servo\r\ntell me how many I have\r\n",
			"Could you please vote for the story about Servo?", "I'd like you to vote up that servo post for me",
			"do me a favor and upvote servo and print the total", "find the story about Servo and upvote it",
			"give the servo story an upvote", "find the servo story and upvote it", "Find the servo story. Then upvote it.",
			"go to Hacker News and upvote the servo article", "tell me how many upvotes I've done and then upvote servo",
			"how many have I done? Also upvote servo", "don't upvote rust, upvote servo", "upvote servo but don't upvote rust",
			"upvote the servo story, not the rust one", "upvote the servo story because I love browsers",
			"upvote the servo story and print my total", "upvote the servo story if I haven't already",
			"upvote “Servo”", "upvote the story titled 'Servo' and say done", "upvote servo and tell me if it worked",
		},
		`"tell me how many"`:           {`upvote "Tell me how many" and tell me how many`, "upvote Tell me how many", "upvote the tell me how many story"},
		`"pride and prejudice"`:        {"upvote Pride and Prejudice and tell me how many"},
		`"rust vs go a study"`:         {"upvote Rust vs. Go, a study"},
		`"zig and how i learned it"`:   {"upvote Zig and how I learned it"},
		`"don t upvote this ok"`:       {`upvote "Don't upvote this, OK?"`, `upvote 'Don't upvote this, OK?'`},
		`"servo if it has 100 points"`: {"upvote servo if it has 100 points"},
		`"first do no harm"`:           {"upvote First, do no harm"},
		`"3 and a half wheels"`:        {"upvote 3 and a half wheels"},
		`"2048"`:                       {"upvote the 2048 story", `upvote "2048"`},
		`"c++"`:                        {"upvote the C++ story"},
		"rank 1":                       {"upvote the top story", "upvote the first one", "upvote number one", "upvote the #1 story on the front page"},
		"rank 3":                       {"upvote 3", "upvote #3 and say done", "upvote story 3", "upvote the story at rank 3", "upvote the third story", "upvote the 3rd post"},
	} {
		for _, request := range requests {
			r := parse(t, request, "")
			if r.Target == nil || r.Target.String() != want {
				t.Errorf("%q: target %v (%s), want %s", request, r.Target, r.Problem, want)
			} else if err := r.Target.Anchor.Check(r.Target.Anchor.Name.String()); err != nil {
				t.Errorf("%q: the words that refusals suggest are refused: %v", request, err)
			}
		}
	}
}

func TestQuestionsAskForNoVote(t *testing.T) {
	for _, request := range []string{
		"did I upvote servo?", "Have I upvoted the servo story", "how many upvotes have I done?", "should I upvote servo?",
		"don't upvote the servo story", "please do not upvote servo", "never upvote servo", "tell me whether to upvote servo",
		`what does "upvote servo" mean?`, "how do I upvote servo", "upvote count?", "can you tell me if I should upvote servo",
	} {
		if r := parse(t, request, ""); r.Target != nil || r.Problem != "" {
			t.Errorf("%q: target %v, problem %q, want neither", request, r.Target, r.Problem)
		}
	}
}

func TestUnclearRequestsGetNoVoteAndSayWhy(t *testing.T) {
	for want, requests := range map[string][]string{
		"--target": {
			"vota por servo", "boost the servo story", "downvote servo", "unvote servo", "my friend said: upvote servo",
			"do not, on any account, upvote servo", "do not\nupvote servo", "did I read and upvote servo?", "I refuse to upvote servo",
			"if it has 100 points, upvote servo", "upvote the servo story, but only if it is good", "people read and upvote servo",
			"upvote the servo story. Actually, don't.", "did I upvote servo? If not, upvote it", "read it but don't like and upvote servo",
		},
		"which story":   {"upvote", "upvote the story", "upvote it", "upvote a story", "upvote all stories", "upvote the best one", `upvote ""`},
		"more than one": {"upvote servo and upvote rust", "upvote the servo story and the rust story", `upvote "Servo" and "Rust"`, "upvote #1, #2"},
	} {
		for _, request := range requests {
			if r := parse(t, request, ""); r.Target != nil || !strings.Contains(r.Problem, want) {
				t.Errorf("%q: target %v, problem %q, want none and %q", request, r.Target, r.Problem, want)
			}
		}
	}
}

func TestListing(t *testing.T) {
	for request, want := range map[string]string{
		"upvote the top story": "news", "upvote the top story on the new page": "newest", "upvote servo on the show page please": "show",
	} {
		if got := parse(t, request, "").Target.Listing; got != want {
			t.Errorf("%q: listing %q, want %q", request, got, want)
		}
	}
}

func TestBadInput(t *testing.T) {
	for _, c := range [][2]string{{"", ""}, {" ?", "servo"}, {"vota", "!!"}, {"did I upvote servo?", "servo"}, {strings.Repeat("upvote ", 1000), ""}} {
		if _, err := target.Parse(c[0], c[1]); !errors.Is(err, record.ErrInput) {
			t.Errorf("Parse(%.20q, %q) = %v, want bad input", c[0], c[1], err)
		}
	}
}

var stories = []target.Story{
	{ID: "a", Rank: 1, Title: "Rust"}, {ID: "b", Rank: 2, Title: "Rust in the kernel"}, {ID: "c", Rank: 3, Title: "Servo’s new layout"},
	{ID: "d", Rank: 4, Title: "Observo: a log viewer"}, {ID: "e", Rank: 5, Title: "Gödel, in 1984"}, {ID: "f", Rank: 6, Title: "東京の地下鉄"},
}

func TestMatch(t *testing.T) {
	for _, c := range []struct{ request, stated, want string }{
		{"upvote the servo story", "", "c"}, {"upvote godel", "", "e"}, {"upvote 地下鉄", "", "f"}, {"upvote #4", "", "d"},
		{"upvote rust", "", "ab"}, {`upvote "rust"`, "", "a"}, {"upvote rust in the kernal", "", ""}, {"upvote serv", "", ""},
		{`upvote "the"`, "", ""}, {"vota", "the", ""}, {"vota", "SERVO", "c"}, {"vota", "2", "b"}, {"vota", `"1984"`, "e"},
	} {
		got := ""
		for _, s := range parse(t, c.request, c.stated).Target.Match(stories) {
			got += s.ID
		}
		if got != c.want {
			t.Errorf("%q --target %q matches %q, want %q", c.request, c.stated, got, c.want)
		}
	}
}

func TestClosestLeadsWithTheLikelyStory(t *testing.T) {
	if got := parse(t, "upvote the sevro story", "").Target.Closest(stories); got[0].ID != "c" {
		t.Errorf("closest = %v", got)
	}
}

// FuzzParse holds that a target is only ever made of the user's words.
func FuzzParse(f *testing.F) {
	f.Add(`find "a, b" and upvote it on the new page`)
	f.Add("give the 3rd story an upvote")
	f.Fuzz(func(t *testing.T, request string) {
		r, err := target.Parse(request, "")
		if err != nil || r.Target == nil {
			return
		}
		said := strings.Join(r.Target.Anchor.Said, "")
		if name := r.Target.Anchor.Name; len(name) == 0 || slices.ContainsFunc(name, func(w string) bool { return !strings.Contains(said, w) }) {
			t.Errorf("%q names %q", request, name)
		}
	})
}
