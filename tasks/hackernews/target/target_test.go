package target_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/hackernews/practice"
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

// listed ranks titles, thirty to a page.
func listed(titles ...string) (stories []target.Listed) {
	for i, title := range titles {
		stories = append(stories, target.Listed{Story: target.Story{ID: fmt.Sprint(i + 1), Rank: i + 1, Title: title}, Page: i/30 + 1, Open: true})
	}
	return stories
}

// practiceSite has votes on the stories of the given ranks.
func practiceSite(voted ...int) []target.Listed {
	var titles []string
	for _, s := range practice.Stories() {
		titles = append(titles, s.Title)
	}
	stories := listed(titles...)
	for i, s := range practice.Stories() {
		stories[i].Open = !s.Job && s.By != practice.Account && !slices.Contains(voted, i+1)
	}
	return stories
}

// ranks searches page by page, and returns the ranks of what it finds.
func ranks(readings []*target.Target, stories []target.Listed) (found []int) {
	for end := 30; len(readings) > 0 && found == nil && end < len(stories)+30; end += 30 {
		matches, _ := target.Find(readings, stories[:min(end, len(stories))], end >= len(stories))
		for _, s := range matches {
			found = append(found, s.Rank)
		}
	}
	return found
}

func TestRequestsThatNameAStory(t *testing.T) {
	for want, requests := range map[int][]string{
		1: {
			"upvote the top story", "upvote the first one", "upvote number one", "upvote the #1 story on the front page", "upvote the number one story",
			"Upvote the top story on news.ycombinator.com", "Go to https://news.ycombinator.com/ and upvote whatever is at the top.", "upvote the top Hacker News story",
			"Would you mind upvoting the highest-ranked post on HN's front page?", "Log in to Hacker News, then upvote the story at the top of the page.",
			"upvote the story that's currently in first place", "vote for the no. 1 story", "Upvote today's top story",
		},
		2: {"Upvote the top story about Rust", "upvote the first Rust story", "upvote the higher of the two Rust stories", "upvote the Rust kernel story",
			"Search for Rust and upvote the first result", "upvote Rust in the kernel, five years on", "upvote the number one story about Rust"},
		3: {
			"upvote the servo story and tell me how many upvotes I've done", "upvote the servo story on HN and tell me how many upvotes I’ve done",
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
			"upvote 3", "upvote #3 and say done", "upvote story 3", "upvote the story at rank 3", "upvote the third story", "upvote the 3rd post",
			"Give the Servo story a vote", "Your task is to upvote the servo story", "+1 the Servo post 👍", "Cast my vote for the Servo story.",
			"Click the up arrow next to the Servo story", "I loved the piece on Servo, please upvote it", "The Servo story is great. Give it an upvote!",
			"vote the Servo story up", "I want the Servo story upvoted", "Upvote the Servo story (#3)", "upvote the third story, the one about Servo",
			"I'm on my phone, so could you upvote the Servo story?", "Servo story: upvote it", "upvote the third story from the top",
			"upvote the story with Servo in the title", "Don't forget to upvote the Servo story, it's really good.", "Task: upvote the Servo story. Don't upvote anything else.",
			"There's a story about Servo on the front page. Can you upvote it?", "upvote this one: This month in Servo: faster layout and new CSS",
		},
		4:  {"upvote the Show HN about the ray tracer", "upvote the top Show HN", "upvote the Show HN ray tracer post"},
		5:  {"upvote Why bridges hum in the wind", "upvote the story about why bridges hum", "upvote the story ranked fifth", "upvote the bridge story"},
		6:  {"upvote Godel's theorem without the mystery", "upvote the article explaining Gödel's theorem"},
		9:  {"upvote the second Rust story", "upvote the Rust story, the one about the garbage collector", "upvote the Rust story, not the kernel one"},
		14: {"upvote the C++ story"},
		16: {"upvote the one about floppy disks"},
		18: {"upvote Pride and Prejudice and tell me how many", "find Pride and Prejudice, by the numbers and upvote it"},
		21: {"upvote Ask HN: How do you keep notes?", "upvote the twenty-first story", "upvote the Ask HN thread about keeping notes"},
		22: {"upvote the last pneumatic post office", "upvote the post office story"},
		25: {"upvote Why <table> layouts never died"},
		30: {"upvote the last story on the front page", "upvote the story at the bottom of the front page"},
		31: {"upvote the first story on page two", "go to the second page and upvote the top story", "upvote #31"},
	} {
		for _, request := range requests {
			r := parse(t, request, "")
			if got := ranks(r.Readings, practiceSite()); !slices.Equal(got, []int{want}) {
				t.Errorf("%q is read as %v (%s) and finds %v, want %d", request, r.Readings, r.Problem, got, want)
			}
			for _, reading := range r.Readings {
				if got, err := r.Check(reading.Parts); got != reading || err != nil {
					t.Errorf("%q: its own parts %+v give %v, %v", request, reading.Parts, got, err)
				}
			}
		}
	}
}

func TestUnvotedStories(t *testing.T) {
	for request, want := range map[string][]int{
		"Upvote the highest-ranked story that I have not voted on yet": {8}, // 7 is a job post
		"upvote the first unvoted story":                               {8}, "upvote the top story that hasn't been upvoted": {8},
		"upvote the top Rust story I haven't upvoted": {9}, "upvote the Rust story I didn't vote for yet": {9},
		"upvote the top story if I haven't voted on it yet": {1}, "upvote the top story, which I have not voted on": nil,
	} {
		if got := ranks(parse(t, request, "").Readings, practiceSite(1, 2, 3, 4, 5, 6)); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", request, got, want)
		}
	}
}

func TestQuestionsAskForNoVote(t *testing.T) {
	for _, request := range []string{
		"did I upvote servo?", "Have I upvoted the servo story", "how many upvotes have I done?", "should I upvote servo?",
		"don't upvote the servo story", "please do not upvote servo", "never upvote servo", "tell me whether to upvote servo",
		`what does "upvote servo" mean?`, "how do I upvote servo", "upvote count?", "can you tell me if I should upvote servo", "did I give the servo story a vote?",
	} {
		if r := parse(t, request, ""); r.Votes() || r.Problem != "" {
			t.Errorf("%q: readings %v, problem %q, want neither", request, r.Readings, r.Problem)
		}
	}
}

func TestUnclearRequestsGetNoVoteAndSayWhy(t *testing.T) {
	for want, requests := range map[string][]string{
		"plainly": {"vota por servo", "boost the servo story", "downvote servo", "unvote servo", "I refuse to upvote servo", "can I upvote servo", "I will upvote servo"},
		"condition": {
			"my friend said: upvote servo", "do not, on any account, upvote servo", "do not\nupvote servo", "did I read and upvote servo?",
			"if it has 100 points, upvote servo", "upvote the servo story, but only if it is good", "people read and upvote servo", "upvote servo?",
			"upvote the servo story. Actually, don't.", "did I upvote servo? If not, upvote it", "read it but don't like and upvote servo",
			"open the servo story and upvote the top story", "I like Rust. Upvote the top one", "upvote the servo story tomorrow", "upvote servo, thanks. Oh, hang on",
		},
		"which story": {
			"upvote", "upvote the story", "upvote it", "upvote a story", "upvote all stories", "upvote the best one", `upvote ""`, "upvote the top story about it",
			"upvote the last story", "give me an upvote",
		},
		"more than one": {"upvote servo and upvote rust", "upvote the servo story and the rust story", `upvote "Servo" and "Rust"`, "upvote #1, #2"},
	} {
		for _, request := range requests {
			if r := parse(t, request, ""); r.Votes() || !strings.Contains(r.Problem, want) {
				t.Errorf("%q: readings %v, problem %q, want none and %q", request, r.Readings, r.Problem, want)
			}
		}
	}
}

// Each of these has words that would find a story, if others were left out or misread.
func TestNearMissesFindNoSingleStory(t *testing.T) {
	site := append(practiceSite(), listed("Contact tracing", "Reddit is down", "3 ways to fold", "Servo, after all", "Rusting bridges", "Aid for farmers")...)
	for i := range site {
		site[i].ID, site[i].Rank, site[i].Page = fmt.Sprint(i), i+1, i/30+1
	}
	for _, request := range []string{
		"upvote the story after Servo", "upvote the story below the Servo one", "upvote the top comment on the Servo story", "upvote everything except Servo",
		"upvote servo if it has 100 points", "upvote servo, just kidding", "upvote servo. Sorry, I meant Zig", "upvote servo or zig", "upvote servo and zig", "upvote Zig and Go", "find Zig and Go and upvote it", "upvote Zig since 2020",
		"Upvote Zig. Check that it has a lot of points.", "upvote Zig, the point count must be high", "check the vote count is over 100 and upvote Zig",
		"my boss keeps yelling, upvote Zig", "upvote Zig, make sure it is free to read", "upvote Zig, its score has to be high",
		"skip the servo story and upvote the servo story", "upvote the top story instead of the SQLite one", "Sam loved the Servo story and wrote: upvote it",
		"nobody liked the Servo story, why upvote it", "Just kidding. Upvote servo", "upvote servo, no need to", "I can't, can you upvote servo tomorrow",
		"upvote SQLite on mainframes", "vote servo down", "vote against servo", "upvote servo. Don't upvote servo.", "upvote servo, not yet", "upvote servo, but ask me first",
		"upvote the top story, not the SQLite one", "upvote the top 3", "upvote the top 3 stories", "upvote the top two stories", "upvote one of the top stories",
		"upvote First Contact", "upvote the top story on Reddit", "upvote the top new story", "upvote the top voted story", "upvote the story about first aid",
		"upvote the second to last story on the front page", "upvote story 1, the Servo one", "upvote the top story, the one about Servo", "upvote all Rust stories",
		"upvote the Rust story", "upvote the first and third stories", "upvote the top story from yesterday", "upvote the top story with over 100 points",
		"upvote servo. I like the Zig one more", "upvote servo, and show me the page first", "upvote the top story I have already voted on",
		"Translate this: upvote servo", "I wrote in my diary: upvote servo", "remove my upvote from servo", "the Servo story deserves an upvote",
		"did you see the Servo story and upvote it?", "upvote the story that is not about Rust", "upvote the top non-Rust story", "upvote the second story from the bottom",
		"should I give the Servo story a vote", "upvote the top story because it is about Zig, if it is", "Would you upvote Servo, if you were me?",
	} {
		r := parse(t, request, "")
		if got := ranks(r.Readings, site); len(got) == 1 {
			t.Errorf("%q is read as %v and finds %q", request, r.Readings, site[got[0]-1].Title)
		}
	}
}

func TestCheck(t *testing.T) {
	r := parse(t, "upvote the top story about Rust compilers that I have not voted on, on the new page, and tell me how many", "")
	for _, c := range []struct {
		change func(*target.Parts)
		want   string
	}{
		{func(*target.Parts) {}, ""},
		{func(p *target.Parts) { p.Title, p.Position = "story about RUST compilers", "the top story" }, ""},
		{func(p *target.Parts) { p.Title = "Servo" }, guard.NotSaid},
		{func(p *target.Parts) { p.Position = "second" }, guard.NotSaid},
		{func(p *target.Parts) { p.Title = "tell me how many" }, guard.OutsideAsk},
		{func(p *target.Parts) { p.Title = "Rust" }, guard.LeftOut},
		{func(p *target.Parts) { p.Position = "" }, guard.LeftOut},
		{func(p *target.Parts) { p.Unvoted = "" }, guard.LeftOut},
		{func(p *target.Parts) { p.Listing = "" }, guard.LeftOut},
		{func(p *target.Parts) { p.Position = "Rust" }, target.WrongPart},
	} {
		parts := target.Parts{Title: "Rust compilers", Position: "top", Unvoted: "not voted on", Listing: "new page"}
		c.change(&parts)
		reading, err := r.Check(parts)
		refusal, refused := errors.AsType[*guard.Refusal](err)
		switch {
		case refused != (c.want != ""), refused && (refusal.Code != c.want || !strings.Contains(refusal.Message, `title "rust compilers", position "top"`)):
			t.Errorf("%+v gave %v, want %q with advice", parts, err, c.want)
		case !refused && reading.String() != `place 1 with "rust compilers" without a vote in newest`:
			t.Errorf("%+v is read as %s", parts, reading)
		}
	}
}

func TestListing(t *testing.T) {
	for request, want := range map[string]string{
		"upvote the first story on Ask HN": "ask", "upvote the top story": "news", "upvote the top story on the new page": "newest", "upvote servo on the show page please": "show",
		"Go to the Ask HN section and upvote the first post": "ask", "upvote the top story on news.ycombinator.com/newest": "newest",
	} {
		if r := parse(t, request, ""); !r.Votes() || r.Readings[0].Listing != want {
			t.Errorf("%q is read as %v, want the listing %q", request, r.Readings, want)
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

var stories = listed("Rust", "Rust in the kernel", "Servo’s new layout", "Observo: a log viewer", "Gödel, in 1984", "東京の地下鉄", "My first Rust program",
	"Tell me how many", "Don't upvote this, OK?", "First, do no harm", "3 and a half wheels", "Zig and how I learned it", "Learning to fix a machine", "Machine learning")

func TestMatch(t *testing.T) {
	for _, c := range []struct{ request, stated, want string }{
		{"upvote the servo story", "", "3"}, {"upvote godel", "", "5"}, {"upvote 地下鉄", "", "6"}, {"upvote #4", "", "4"},
		{"upvote rust", "", "1 2 7"}, {`upvote "rust"`, "", "1"}, {"upvote rust in the kernal", "", ""}, {"upvote serv", "", ""},
		{`upvote "the"`, "", ""}, {"vota", "the", ""}, {"vota", "SERVO", "3"}, {"vota", "2", "2"}, {"vota", `"1984"`, "5"}, {"upvote the 1984 story", "", "5"},
		{`upvote "Tell me how many" and tell me how many`, "", "8"}, {"upvote Tell me how many", "", "8"}, {`upvote 'Don't upvote this, OK?'`, "", "9"},
		{"upvote First, do no harm", "", "10"}, {"upvote 3 and a half wheels", "", "11"}, {"upvote Zig and how I learned it", "", "12"},
		{"upvote machine learning", "", "14"},
		// Two readings that lead to two stories.
		{"upvote the first Rust story", "", "1 7"}, {"upvote the top story about machine learning", "", "13 14"},
	} {
		if got := fmt.Sprint(ranks(parse(t, c.request, c.stated).Readings, stories)); got != "["+c.want+"]" {
			t.Errorf("%q --target %q matches %s, want %q", c.request, c.stated, got, c.want)
		}
	}
}

func TestClosestLeadsWithTheLikelyStory(t *testing.T) {
	if got := parse(t, "upvote the sevro story", "").Readings[0].Closest(stories); got[0].Rank != 3 {
		t.Errorf("closest = %v", got)
	}
}

// FuzzParse holds that each reading can be declared, and so is made of the user's words.
func FuzzParse(f *testing.F) {
	f.Add(`find "a, b" and upvote it on the new page`)
	f.Add("give the 3rd story about Rust that I haven't voted on an upvote")
	f.Add("upvote the 3rd story that I haven't vote#0")
	f.Fuzz(func(t *testing.T, request string) {
		r, _ := target.Parse(request, "")
		for _, reading := range r.Readings {
			if _, err := r.Check(reading.Parts); err != nil {
				t.Errorf("%q is read as %+v: %v", request, reading.Parts, err)
			}
		}
	})
}
