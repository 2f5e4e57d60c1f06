// Package target holds an agent's reading of a request to the user's own words.
//
// Parse vetoes what is no plain order, and sets aside the words that describe
// the story. The agent divides those into Parts, and Check refuses a division
// that adds a word, drops one, or misnames a part. Where more than one division
// would pass, they must all lead to one story, so no declaration can move a vote.
package target

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// Version is stored with each run. It rises whenever a request or a declaration would be read differently.
const Version = 2

// voteRequestBytes is the longest request, and the longest target.
const voteRequestBytes = 4000

// Request is what the user asked for.
type Request struct {
	// Readings has a Target for each division that Check passes, the likeliest first. It is empty unless a vote is asked for.
	Readings []*Target
	// Problem says why a request that may want a vote gets none. It is empty,
	// with no Readings, for a request that only asks to be told something.
	Problem string

	anchor guard.Anchor
	// description is the words for the story, with their quotations masked.
	description string
	quotes      quotes
	spared      []guard.Phrase
}

// Votes reports whether the request asks for a vote on a story that it describes.
func (r Request) Votes() bool { return len(r.Readings) > 0 }

const (
	noOrder        = `The request does not plainly ask for a vote, as "upvote the servo story" does. To vote, name the story with --target.`
	inDoubt        = "The request may set a condition, take its vote back or only ask a question. Leave out all but the order, or name the story with --target."
	severalStories = "The request names more than one story, and ofb votes for at most one. Ask for each on its own."
	noStory        = "The request does not say which story. Put the title in quotes, or give it with --target."
)

// Parse reads a request. A stated target, from --target, stands in for the wording.
func Parse(request, stated string) (Request, error) {
	if max(len(request), len(stated)) > voteRequestBytes {
		return Request{}, record.BadInput("a request or target may be at most %d bytes", voteRequestBytes)
	}
	if len(guard.Words(request)) == 0 {
		return Request{}, record.BadInput(`say what to do, as in: ofb run --task hackernews "upvote the servo story"`)
	}
	var r Request
	var text string
	text, r.quotes = mask(request)
	for _, rewrite := range rewrites {
		text = strings.TrimSpace(rewrite.from.ReplaceAllString(text, rewrite.to))
	}
	clauses := split(text)
	at := slices.IndexFunc(clauses, clause.orders)
	switch {
	case stated != "" && at < 0 && noVote.MatchString(text):
		return Request{}, record.BadInput("--target asks for a vote, but the request asks for none")
	case stated != "" && len(guard.Words(stated)) == 0:
		return Request{}, record.BadInput("--target %q has no words: give a title, part of one, or a rank", stated)
	case stated != "":
		r.state(stated)
	case aboutCount.MatchString(text), at < 0 && question.MatchString(text):
		return Request{}, nil
	case at < 0:
		return Request{Problem: noOrder}, nil
	default:
		if problem := r.describe(clauses[:at], clauses[at:]); problem != "" {
			return Request{Problem: problem}, nil
		}
	}
	r.anchor = guard.Anchor{Said: guard.Words(request + " " + stated), Ask: r.words(r.description)}
	if r.Readings = r.readings(); !r.Votes() {
		return Request{Problem: noStory}, nil
	}
	for _, t := range r.Readings {
		if _, err := r.Check(t.Parts); err != nil { // a rewrite has left words that are not the user's
			return Request{Problem: noStory}, nil //nolint:nilerr // the request is at fault, and Problem says so
		}
	}
	return r, nil
}

var statedRank = regexp.MustCompile(`^(?:#|rank )?(\d+)$`)

// state reads --target: a rank, or else words of the title exactly as given.
func (r *Request) state(stated string) {
	r.description, r.quotes = string(firstMask), quotes{stated}
	if m := statedRank.FindStringSubmatch(guard.Fold(stated)); m != nil {
		r.description = "#" + m[1]
	}
}

func (r Request) words(masked string) guard.Phrase { return guard.Words(r.quotes.restore(masked)) }

// clause is a stretch of the request, with the separators on each side of it.
type clause struct{ before, text, after string }

func split(text string) (clauses []clause) {
	start, before := 0, ""
	for _, at := range separator.FindAllStringIndex(text, -1) {
		clauses = append(clauses, clause{before, text[start:at[0]], text[at[0]:at[1]]})
		start, before = at[1], text[at[0]:at[1]]
	}
	return append(clauses, clause{before: before, text: text[start:]})
}

func join(clauses []clause) string {
	var text strings.Builder
	for _, c := range clauses {
		text.WriteString(c.before + c.text)
	}
	return strings.TrimPrefix(text.String(), clauses[0].before)
}

func (c clause) orders() bool { return order.MatchString(c.text) }

// describe finds the words for the story in the order, which is the first of from, or in what leads up to it.
func (r *Request) describe(before, from []clause) (problem string) {
	object, last := order.ReplaceAllString(from[0].text, ""), from[0]
	// Titles hold commas and "and" too, so a clause of no known kind is more of the title, and the site must bear that out.
	open := true
	for _, c := range from[1:] {
		switch {
		case c.orders() && pronoun.MatchString(trim(order.ReplaceAllString(c.text, ""))), !mayBeTitle(c) && r.isAside(c), isAfterword(c):
			open = false
		case c.orders():
			return severalStories
		case !open:
			return inDoubt
		default:
			object, last = object+c.before+c.text, c
		}
	}
	if strings.Contains(last.after, "?") && !polite.MatchString(join(append(slices.Clip(before), from[0], last))) && !askingTitle.MatchString(object) {
		return inDoubt
	}
	if r.description, problem = r.refer(before, trim(object), polite.MatchString(from[0].text)); problem != "" {
		return problem
	}
	switch {
	case otherStory.MatchString(r.description):
		return severalStories
	case qualified.MatchString(unvoted.ReplaceAllString(r.description, "")):
		return inDoubt
	}
	return ""
}

var (
	// askingTitle has a question mark of its own.
	askingTitle = regexp.MustCompile(`\b(?:what|how|why|who|ask-hn)\b`)
	// qualified goes on, after a story is fully named, with a word of doubt.
	qualified = regexp.MustCompile(`(?:^(?:the|that) .*\bstory|^it|` + quoted + `)[ ,.;!-]+` + unsure.String())
	oneOfThem = regexp.MustCompile(`^(the \S+(?: ranked)?) (?:one|result|match|of them)$|^(?:whichever|the one that) (?:ranks|is|comes) (\S+)$`)
)

// refer joins the order's object to the clauses before it, which may name the story, or the list to look in.
func (r *Request) refer(before []clause, object string, asks bool) (description, problem string) {
	var earlier []clause
	var lists []string
	for _, c := range before {
		named := trim(seeking.ReplaceAllString(c.text, ""))
		switch {
		case (earlier == nil || !mayBeTitle(c)) && r.isAside(c), len(earlier) > 0 && opinion.MatchString(c.text) && !seeksAStory.MatchString(c.text):
		case listing.ReplaceAllString(" on "+strings.TrimPrefix(named, "on "), "") == "":
			lists = append(lists, " on "+strings.TrimPrefix(named, "on "))
		default:
			earlier = append(earlier, c)
		}
	}
	where := strings.Join(lists, "")
	if len(earlier) == 0 {
		return object + where, ""
	}
	sought := join(earlier)
	named := trim(predicate.ReplaceAllString(trim(seeking.ReplaceAllString(sought, "")), ""))
	place := oneOfThem.FindStringSubmatch(object)
	switch {
	case pronoun.MatchString(object) && !question.MatchString(named+" ") || pronoun.MatchString(object) && named != sought:
		return named + where, ""
	case place != nil && several.MatchString(sought):
		return place[1] + place[2] + " of " + named + where, ""
	case place != nil && strings.Contains(sought, "search"):
		return place[1] + place[2] + " story about " + named + where, ""
	// What the user says of themselves cannot change a title, but it could change what a place is counted among.
	case !position.MatchString(object) && !slices.ContainsFunc(earlier, func(c clause) bool { return !isBackground(c, asks) }):
		return object + where, ""
	}
	return "", inDoubt
}

var (
	seeksAStory  = regexp.MustCompile(`\b(?:the|that|this) (?:.* )?` + noun + `\b`)
	reason       = regexp.MustCompile(`^ (?:because|since) (?:i|it|that|we|they|my)\b`)
	onlyCourtesy = whole(courtesy)
	statement    = regexp.MustCompile(`[.!;-]|\bso\b`)
	votes        = regexp.MustCompile(`vot(?:e|ing)`)
)

// mayBeTitle reports whether a clause that follows a name could be more of it, as "Go" is in "Rust and Go".
func mayBeTitle(c clause) bool {
	return len(strings.Fields(c.text)) == 1 && onlyCourtesy.MatchString(c.text) && !polite.MatchString(c.text)
}

// isAside reports whether a clause changes nothing wherever it stands, or only rules a story out, which it notes.
func (r *Request) isAside(c clause) bool {
	if m := spared.FindStringSubmatch(c.text); m != nil && !pleasantry.MatchString(c.text) {
		story := trim(cmp.Or(m[1], m[2]))
		title, ok := titleOf(story)
		words := r.words(title.words)
		if !ok || !telling(words) || doubt.MatchString(story) || position.MatchString(story) {
			return false
		}
		r.spared = append(r.spared, words)
		return true
	}
	return pleasantry.MatchString(c.text) || count.MatchString(c.text) && !unsure.MatchString(c.text)
}

// isAfterword reports whether a clause after the order asks for a report or gives a reason.
func isAfterword(c clause) bool {
	text := strings.Replace(c.text, "say done", "report", 1)
	remark := (opinion.MatchString(text) || reason.MatchString(c.before+text)) && !seeksAStory.MatchString(text)
	return (remark || report.MatchString(text)) && !unsure.MatchString(text) && !strings.HasSuffix(text, " first")
}

// isBackground reports whether a clause before the order is a finished statement about the user.
// A comma ends one only if the order asks politely: what else follows it may be another's words.
func isBackground(c clause, asks bool) bool {
	finished := statement.MatchString(c.after) || asks && c.after == ", "
	return finished && aboutMe.MatchString(c.text) && !unsure.MatchString(c.text) && !votes.MatchString(c.text)
}

// trim drops the site's name, which never chooses the site, and the courtesies at the end.
func trim(text string) string {
	return strings.TrimLeft(tail.ReplaceAllString(onSite.ReplaceAllString(" "+text, ""), ""), " ,:-(")
}
