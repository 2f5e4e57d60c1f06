// Package target decides, from the user's words and the site's listing alone,
// whether a vote was asked for and which story it is for. No model has a say
// in either. Wording that it does not know casts no vote.
package target

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// voteRequestBytes is the longest request, and the longest target.
const voteRequestBytes = 4000

// Request is what the user asked for.
type Request struct {
	// Target is nil unless the request asks for a vote on one story that it names.
	Target *Target
	// Problem says why a request that may want a vote gets none. It is empty,
	// with no Target, for a request that only asks to be told something.
	Problem string
}

const (
	verb     = `up-? ?vote|vote (?:up|for|on)`
	courtesy = `(?:(?:please|pls|kindly|hey|hi|hello|ok|okay|now|just|also|first|go ahead and|go|do me a favou?r and|do|let's|` +
		`if you can|(?:can|could|would|will) you|i(?: want| need| would like|'d like)(?: you)? to),? )*`
	nameHint = "Put the title in quotes, or give it with --target."
)

var (
	voteVerb = regexp.MustCompile(`\b(?:` + verb + `)\b:? ?`)
	// giveVote is the one wording that puts the story before the verb.
	giveVote = regexp.MustCompile(`\bgive ([^,;]+?) (?:an|my|one) up-?vote\b`)

	// A verb asks for a vote if its sentence is an order up to that point.
	sentenceEnd = regexp.MustCompile(`^.*[.!?;] `)
	sparedStory = regexp.MustCompile(`^(?:don'?t|do not) (?:` + verb + `) [^,]+, `)
	polite      = regexp.MustCompile(`^(?:(?:and|then|but),? )*` + courtesy)
	order       = regexp.MustCompile(`^(?:(?:to|on|open|visit|find|look|search|read|check|log|tell|show|list|count|how many|` + verb + `)\b` +
		`.*(?:,| and| then) ` + courtesy + `)?$`)
	doubt = regexp.MustCompile(`n't\b|\b(?:not|dont|never|no|without|if|unless|whether|when|should|why|how (?:to|do|can)|did i|have i)\b`)
	// sought names the story for a later "upvote it".
	sought = regexp.MustCompile(`\b(?:find|open|read|look (?:for|up)|search for) (.+?)(?:,|\.| and| then)+ ` + courtesy + `$`)

	separator = regexp.MustCompile(`(?: ?[,;.!?]+(?: |$)| (?:and|then|but|&|-) )(?:(?:and|then|but|also|please),? )*| because `)
	// otherClause is how the rest of a request begins, and the rest of a title seldom does.
	otherClause = regexp.MustCompile(`^(?:$|(?:(?:can|could) you )?(?:(?:tell|show|give|let) (?:me|us)|how many|(?:count|list|report|show|check) my|` +
		`(?:print|say|report|show|get|count) (?:the|my) (?:count|total|number|up-?votes)|report (?:back|how)|` +
		`what(?:'s| is) my|(?:don'?t |do not )?(?:` + verb + `)|not the|thanks|thank you)\b)`)
	otherStory = regexp.MustCompile(`^(?:(?:the|that) [^,.;]*\b` + noun + `\b|` + quoted + `|#|(?:story|number|rank) #?\d|\d)`)
	condition  = regexp.MustCompile(`^(?:only|if|unless|when|once|after|provided|as long as)\b`)
	retraction = regexp.MustCompile(`\b(?:(?:actually|wait|no),? (?:no|don'?t|do not)|never ?mind|just kidding|scratch that|cancel that)\b|` +
		`\b(?:don'?t|do not)(?: do (?:it|that))?[.!]*$`)

	question = regexp.MustCompile(`^` + courtesy + `(?:did|have|has|had|do|don'?t|does|never|is|are|was|were|am|should|how|what|which|who|why|when|` +
		`tell|show|list|count|read|check|summari[sz]e|give me|my up-?votes?)\b`)
	aboutCount = regexp.MustCompile(`^up-?vote (?:count|total|tally|history|status)\W*$`)
	noVote     = regexp.MustCompile(`^` + courtesy + `(?:(?:did|have|should) i(?: already| ever)?|don'?t|do not|never) (?:` + verb + `)`)
)

// Parse reads a request. A stated target, from --target, stands in for the wording.
func Parse(request, stated string) (Request, error) {
	if max(len(request), len(stated)) > voteRequestBytes {
		return Request{}, record.BadInput("a request or target may be at most %d bytes", voteRequestBytes)
	}
	said := guard.Words(request)
	if len(said) == 0 {
		return Request{}, record.BadInput(`say what to do, as in: ofb run --task hackernews "upvote the servo story"`)
	}
	text, quotes := mask(request)
	if stated != "" {
		return parseStated(text, said, stated)
	}
	if aboutCount.MatchString(text) {
		return Request{}, nil
	}
	asks, problem := findAsks(giveVote.ReplaceAllString(text, "upvote $1"))
	switch {
	case problem != "":
		return Request{Problem: problem}, nil
	case len(asks) > 0:
		return choose(asks, quotes, said), nil
	case question.MatchString(text) && !ordersLater(text):
		return Request{}, nil
	}
	return Request{Problem: `The request does not plainly ask for a vote, as "upvote the servo story" does. To vote, name the story with --target.`}, nil
}

var laterOrder = regexp.MustCompile(`(?:[,.;!?]| and| then| but) ` + courtesy + `(?:` + verb + `)\b`)

// ordersLater catches "did I upvote it? If not, upvote it", which begins as a
// question but is not answered by a count.
func ordersLater(text string) bool { return laterOrder.MatchString(text) }

func parseStated(text string, said guard.Phrase, stated string) (Request, error) {
	if noVote.MatchString(text) && !ordersLater(text) {
		return Request{}, record.BadInput("--target asks for a vote, but the request asks for none")
	}
	target := statedTarget(stated)
	if len(target.Anchor.Name) == 0 {
		return Request{}, record.BadInput("--target %q has no words: give a title, part of one, or a rank", stated)
	}
	target.Anchor.Said = slices.Concat(said, target.Anchor.Ask)
	return Request{Target: target}, nil
}

// ask is a verb that asks for a vote, with the words after it that say for what.
type ask struct{ verb, object string }

const severalStories = "The request names more than one story, and ofb votes for at most one. Ask for each on its own."

func findAsks(text string) (asks []ask, problem string) {
	end := 0
	for _, at := range voteVerb.FindAllStringIndex(text, -1) {
		before, after := text[:at[0]], text[at[1]:]
		if at[0] < end || !isOrder(before) {
			continue
		}
		object, rest := cutObject(after)
		end = at[1] + len(object)
		switch {
		case condition.MatchString(rest) || retraction.MatchString(after):
			return nil, "The request takes its vote back or sets a condition, which ofb cannot check. To vote, name the story with --target."
		case otherStory.MatchString(rest):
			return nil, severalStories
		}
		if found := sought.FindStringSubmatch(before); found != nil && trimTail(object) == "it" {
			object = found[1]
		}
		asks = append(asks, ask{text[at[0]:at[1]], object})
	}
	return asks, ""
}

func isOrder(before string) bool {
	lead := sentenceEnd.ReplaceAllString(before, "")
	lead = polite.ReplaceAllString(sparedStory.ReplaceAllString(polite.ReplaceAllString(lead, ""), ""), "")
	return order.MatchString(lead) && !doubt.MatchString(lead)
}

// cutObject finds where the words for the story end. Titles hold commas and
// "and" too, and a name cut short could match another story, so a separator
// counts only after a complete name or before a known clause.
func cutObject(text string) (object, rest string) {
	for _, at := range separator.FindAllStringIndex(text, -1) {
		object, rest = text[:at[0]], text[at[1]:]
		if complete(object) || otherClause.MatchString(rest) {
			return object, rest
		}
	}
	return text, ""
}

func choose(asks []ask, quotes quotes, said guard.Phrase) Request {
	var chosen *Target
	for _, a := range asks {
		target := named(a.object, quotes)
		if target == nil {
			continue
		}
		target.Anchor.Said, target.Anchor.Ask = said, guard.Words(a.verb+" "+quotes.restore(a.object))
		if chosen != nil && !slices.Equal(chosen.Anchor.Name, target.Anchor.Name) {
			return Request{Problem: severalStories}
		}
		chosen = target
	}
	if chosen == nil {
		return Request{Problem: "The request does not say which story. " + nameHint}
	}
	return Request{Target: chosen}
}

// quotes holds the quoted parts of a request. Each is masked by one private-use
// character, which guard.Fold keeps out of the user's text, so that nothing in
// a title is read as an instruction.
type quotes []string

const (
	firstMask = '\ue000'
	quoted    = `\p{Co}`
)

var (
	quotation = regexp.MustCompile(`"([^"]*)"|\B'(.+?)'\B`)
	allQuoted = regexp.MustCompile(`^` + quoted + `$`)
	lineBreak = regexp.MustCompile(`\s*\n\s*`)
)

func mask(request string) (string, quotes) {
	var q quotes
	text := guard.Fold(lineBreak.ReplaceAllString(strings.TrimSpace(request), ", "))
	text = quotation.ReplaceAllStringFunc(text, func(s string) string {
		q = append(q, s[1:len(s)-1])
		return string(firstMask + rune(len(q)-1))
	})
	if allQuoted.MatchString(text) { // some shells pass the quotes around an argument on
		return mask(q[0])
	}
	return text, q
}

func (q quotes) restore(text string) string {
	for i, quote := range q {
		text = strings.Replace(text, string(firstMask+rune(i)), " "+quote+" ", 1)
	}
	return text
}
