package target

import (
	"regexp"
	"strings"

	"github.com/ofb-project/ofb/guard"
)

// These are the words that may be passed over, and those that stop a vote. A
// word that is in no list is held to be a word of the title, so what is missing
// here loses a vote and cannot misplace one.

// oneOf is a pattern for any of the alternatives.
func oneOf(alternatives ...string) string { return `(?:` + strings.Join(alternatives, "|") + `)` }

// whole matches a text that is nothing but one of the alternatives.
func whole(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`^` + oneOf(alternatives...) + `$`)
}

const (
	noun  = `(?:story|post|article|submission|link|thread|item|piece|entry|headline|write-?up|essay|discussion|result|thing|one)`
	nouns = `(?:stories|posts|articles|submissions|links|threads|items|entries|results|ones)`
	site  = `(?:hn|hacker ?news(?: site| website)?|the (?:practice |web ?)?site)`
	// upvote is the thing that is given, and verb the giving of it.
	upvote = `(?:up[- ]?vote|vote(?: up)?|updoot|thumbs[- ]up|\+1|plus[- ]one)`
	verb   = `(?:vote (?:up|for|on)|` + upvote + `)`
	aVote  = `(?:an?|my|one|your|our|a single)(?: quick| little| nice| well-deserved)? ` + upvote
	praise = `(?:(?:really|very|so|pretty|super|quite|such|an?) )*(?:great|good|cool|neat|nice|awesome|amazing|excellent|brilliant|fantastic|wonderful|` +
		`interesting|fascinating|fun|useful|helpful|lovely|delightful|worth it|well written)(?: read| stuff| ` + noun + `)?`
	liked = `i(?: (?:really|just|absolutely|quite|totally))* (?:loved?|liked?|enjoyed|adored?|read|saw|finished reading)`
	tell  = `(?:(?:tell|show|give) me |let me know |(?:report|count|check|print|list|say|get|show) |what(?:'s| is) )`
	asked = `(?:can|could|would|will) (?:you|u|ya)`
)

// courtesy is what may stand before an order and leave it one.
var courtesy = `(?:` + oneOf(
	`please|pls|plz|kindly|hey(?: there)?|hi(?: there)?|hello(?: there)?|yo|ok|okay|alright|all right|good (?:morning|afternoon|evening)`,
	`now|just|also|first|next|finally|simply|quickly|real quick|so|and|then|but|do|ofb|assistant|agent|bot`,
	`go ahead|go on|go|(?:do me a |quick |small )favou?r|help me(?: out)?|let's|lets|let us|be a (?:dear|pal)|(?:with|using|from) my account|(?:on )?hn|time to|feel free to|try to|(?:be|make) sure (?:to|you)|remember to`,
	asked+`(?: possibly| maybe| be able to| be (?:so )?kind (?:as|enough) to)?|any chance you (?:can|could)`,
	`i(?: just| really)?(?: want| need| would like|'d like| would love|'d love)(?: you| for you)? to|i wanna|i'm asking you to|you (?:must|need to|have to|are to)`,
	`(?:your|the|my|today's)(?: only| next| first)? (?:task|job|goal|mission|objective|assignment|request)(?: today| now| here)?(?: is to| is)?`,
	`task|todo|to-do|goal|objective|instructions?|request|action|all you (?:need|have) to do is|use the browser to`,
) + `(?:,? |$))*`

// An intro stands between "story" and words of its title.
var intro = `(?:(?:that|which|it)(?: is|'s)? |that's |is )?` + oneOf(
	`(?:talk(?:s|ing) )?about|on|of|regarding|concerning|re|related to|titled|entitled|called|named|headlined|says|asking|asks`,
	`(?:mention|discuss|cover|explain|contain)(?:s|es|ing)|describ(?:es|ing)`,
	`(?:with the|whose) (?:title|headline)(?: is| contains| mentions| includes| has)?|with(?: the words?)?|has(?: the words?)?`,
)

// rewrites bring the ways of saying one thing to one form, in this order.
var rewrites = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`\b(?:https?://)?(?:www\.)?news\.ycombinator\.com/(newest|ask|show|jobs)\b`), "the $1 page"},
	{regexp.MustCompile(`\b(?:https?://)?(?:www\.)?news\.ycombinator\.com(?:/news\b|/)?`), "hn"},
	{regexp.MustCompile(`\b(ask|show) hn\b`), "$1-hn"},
	{regexp.MustCompile(` (?:the )?` + site + `(?:'s)? (front ?page|home ?page|(?:new|newest|ask|show|jobs) page)\b`), " the $1"},
	{regexp.MustCompile(` ` + site + `(?:'s)? (top|first|` + noun + `)\b`), " $1"},
	{regexp.MustCompile(`\bno\.? ?(\d)`), "#$1"},
	{regexp.MustCompile(`[*_]+|[👍🙏😊🙂⬆▲\p{Sk}]|[:;]-?[)d](?: |$)|^[-•>] `), " "},
	{regexp.MustCompile(` +`), " "},
	// These look like conditions or negations, and change nothing.
	{regexp.MustCompile(`\b(?:i(?:'d| would) (?:really )?(?:appreciate it|love it|like it|be grateful)|it(?:'d| would) be (?:great|nice)) if you(?: could| would|'d)?\b`), "could you"},
	{regexp.MustCompile(`\b(?:(?:would|do) you )?mind (?:up-?voting|voting (?:for|on|up))\b`), "could you upvote"},
	{regexp.MustCompile(`\b(?:would|do) you mind (?:giving)\b`), "could you give"},
	{regexp.MustCompile(`\b(?:don'?t|do not) forget to\b`), "please"},
	{regexp.MustCompile(`\b` + oneOf(
		`if you (?:can|could|would|please|don'?t mind|wouldn'?t mind)|if possible`,
		`(?:when|if) you (?:get|have) (?:a|the) (?:chance|moment|minute|sec|second)`,
		`(?:if i (?:haven'?t|have not)(?: already)?(?: (?:up)?voted(?: on| for)? it| done so)?|unless i(?: have|'ve)? already(?: have| did)?)(?: already| yet)?`,
	) + `([,.!?;]|$)`), "please$1"},
	{regexp.MustCompile(`\b((?:tell me|let me know|confirm|check|verify)) (?:if|whether|when|once) (?:it|that|the (?:up)?vote|you)` +
		`(?:'s|'re| is| are| has| was)? (?:worked|works|went through|counted|registered|done|finished|succeeded)\b`), "$1 that it worked"},
	{regexp.MustCompile(`\b(could you(?: please)?) (?:up-?voted|voted (?:for|up))\b`), "$1 upvote"},
	{regexp.MustCompile(`\bi (?:don'?t have (?:the )?time|can'?t|cannot)(?: to)?(?: (?:log ?in|do it|get to it))?(?: myself)?(?: right now)?, (?:so )?(` + asked + `)`), "$1"},
	// A story that is ruled out.
	{regexp.MustCompile(`,? (?:rather than|instead of) the\b`), ", not the"},
	{regexp.MustCompile(`\b(?:leave (the [^,.;]+?) alone|skip (the [^,.;]+? ` + noun + `))\b`), "not $1$2"},
	// The order.
	{regexp.MustCompile(`( deserves ` + aVote + `\b.*)\bgive it one\b`), "${1}upvote it"},
	{regexp.MustCompile(`\b(?:cast|give|add|put|put in|drop|throw|toss|leave|send|place|register|submit|record|slap|i(?: want| need|'d like| would like)) ` +
		aVote + ` (?:to|for|on|at|behind)\b`), "upvote"},
	{regexp.MustCompile(`^` + aVote + ` (?:for|on) (.*\bplease)\b`), "upvote $1"},
	{regexp.MustCompile(`\b(?:give|throw|toss|send|hand|award|drop|leave) ([^;]+?) ` + aVote + `\b`), "upvote $1"},
	{regexp.MustCompile(`\b(?:click|hit|press|tap|smash)(?: on)?(?: the| that)?(?: little)? (?:` + upvote + `(?: button| arrow| triangle)?|(?:up[- ]?)?(?:arrow|triangle)) ` +
		`(?:on|for|next to|beside|by|of)\b`), "upvote"},
	{regexp.MustCompile(`\b(?:click|hit|press|tap|smash)(?: on)?(?: the| that| its)? (?:up-?vote(?: button| arrow)?|up[- ]?arrow)\b`), "upvote"},
	{regexp.MustCompile(`\b(?:i(?: want| need|'d like| would like)|get|make sure) ((?:the|that|story) [^;]+?|` + quoted + `)(?: to be| is| gets)? (?:up-?voted|voted up)\b`), "upvote $1"},
	{regexp.MustCompile(`\bvote ((?:the|that|story) [^;]+?|\S+) up([,.!?;]|$| (?:for|please|and|on)\b)`), "upvote $1$2"},
	// A second way of naming the same story.
	{regexp.MustCompile(`(?:,| -|\.| ?\() ?(?:you know, )?(?:the one|which is|it's(?: the one)?|it is(?: the one)?) (about|on|called|titled|with)\b`), ", $1"},
	{regexp.MustCompile(`(` + noun + `|\d)(?:,| -| \() ?the ([^,.;()]+) one\b`), "$1, about $2"},
}

var (
	separator = regexp.MustCompile(`(?: ?[,;:.!?)]+(?: |$)| ?\(| (?:and|then|but|so|&|-+) )(?:(?:and|then|but|so),? )*| (?:because|since) `)
	order     = regexp.MustCompile(`^` + courtesy + verb + `(?: |$)`)
	polite    = regexp.MustCompile(`\b(?:` + asked + `|any chance|please|pls|plz|for me|ok|okay)\b`)

	onSite = regexp.MustCompile(` (?:over )?(?:on|from|at|in|of) ` + site + `\b`)
	tail   = regexp.MustCompile(`(?:(?:^| )` + oneOf(
		`please|pls|plz|for me|from me|thanks|thank you|thx|again|too|as well|(?:right )?now|today|asap|right away|immediately|real quick|at the moment|currently`,
		`on my behalf|(?:with|from|using) my account|in (?:the|its) (?:title|headline|name)|(?:of|on|in) the (?:list|page|rankings?)`,
	) + `|[ .!?,:()-])+$`)

	// doubt marks a negation, a condition, another time, or a story that is only a landmark for the one meant.
	doubt = regexp.MustCompile(oneOf(`n't\b`, `\b`+oneOf(
		`no|not|non|dont|never|nothing|none|neither|nor|without|except|excluding|besides|but|or|instead|rather|against|down|down-?vote|un-?vote`,
		`if|unless|whether|when|whenever|once|until|till|only|provided|providing|assuming|as long as|in case|depending|should|maybe|perhaps|might`,
		`before|after|later|tomorrow|tonight|yet|soon|actually`,
		`above|below|under|beneath|following|next|previous|beside|other|another|similar|unrelated|all|every|each|both|comments?|repl(?:y|ies)|author`,
	)+`\b`))
	// unsure adds the words that, outside a title, may take an order back or make it another's.
	unsure = regexp.MustCompile(oneOf(doubt.String(), `\b`+oneOf(
		`nope|nah|better|prefer|wait|hold|stop|cancel|undo|remove|ignore|disregard|skip|avoid|forget|approv\w+|permission`,
		`kidding|jok\w+|jk|meant?|mistake|wrong|sorry|oops|mind|pretend|imagine|suppose|hypothetical\w*|example|test\w*|dry|simulat\w+`,
		`said|says?|saying|told|tells|wrote|texted|asked|must|over|least|than|exceeds?|\d+`,
	)+`\b`))

	// vague words describe a story without being words of its title.
	vague = guard.Words("any some all every each one two story stories post posts something anything everything whatever them him her there here " +
		"best good great interesting random latest newest new news recent last next other another same favorite favourite " +
		"popular trending hot hottest voted upvoted rated scoring ranked main big biggest real available unread job else")
)

// The clauses that may stand beside an order.
var (
	pleasantry = whole(courtesy + oneOf(``,
		`(?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| a bunch| in advance)?|thx|ty|tia|cheers|(?:much )?appreciated?(?: it)?|for me|mate|buddy|friend`,
		asked+`|asap|right now|that's (?:all|it)|(?:and )?nothing (?:else|more)|(?:just|only) (?:that|the) one|(?:just |only )?once|no rush`,
		`(?:don'?t|do not) (?:`+verb+`|touch|do|click) (?:anything else|any others?(?: `+nouns+`| `+noun+`)?|the others|the rest)`,
		`(?:log|sign) ?in(?: first| if needed| if necessary)?(?: ?to `+site+`)?(?: as me| with my account)?`,
		`(?:(?:(?:head|hop|pop|navigate|browse) )?(?:over )?(?:to|on|onto|at) |open (?:up )?|visit |load |check |pull up |using )`+site+`|open (?:a|the) browser`,
		`no need to (?:comment|reply|read|open)(?: on| to)?(?: it)?`,
		`you(?: are|'re) (?:an?|my) (?:[\w-]+ ){0,3}(?:agent|assistant|bot)`,
	))
	count = regexp.MustCompile(`^` + courtesy + oneOf(
		tell+`?how many(?:$| (?:up-?votes|votes|stories|have i|i)\b)`, tell+`(?:my|the) (?:\w+ )?(?:count|total|tally|number|up-?votes|votes)\b`,
	))
	report = regexp.MustCompile(`^` + courtesy + oneOf(
		`(?:tell|show|give) (?:me|us)|let (?:me|us) know|report|say done|(?:confirm|verify)$`,
		`(?:confirm|verify|check|make sure)(?: that)? (?:it|the (?:up)?vote)(?: has| was)? (?:worked|went through|counted|registered|stuck)`,
		`(?:its|the) (?:title|score|points|rank)$|what (?:it was|you did)`,
	) + `\b`)
	opinion = whole(liked+` [\w' -]+`, `(?:i (?:think|thought|found) )?(?:it|that|this)(?:'s| is| was| looks| sounds| seems)? `+praise, `(?:great|good|nice) (?:read|stuff)`,
		`it deserves (?:it|one|`+aVote+`)`, `(?:loved|liked|enjoyed) it|(?:he|she|they) (?:was|were) right`,
		`i'm a (?:big |huge )?fan(?: of [\w -]+)?`)
	aboutMe = regexp.MustCompile(`^` + courtesy + `(?:i|i'm|i've|my|we|we're|as an?) |^just \w+ `)
	spared  = whole(courtesy + `(?:(?:don'?t|do not) ` + verb + ` (.+)|not (the .+))`)

	// seeking and predicate wrap a story that a later "upvote it" refers to.
	seeking = regexp.MustCompile(`^` + courtesy + `(?:` + oneOf(
		`find|locate|open(?: up)?|read|see|pick|take|choose|select|grab|identify|visit|check(?: out)?|look (?:for|up|at|through)|search(?: `+site+`)? for`,
		`(?:head |navigate |scroll )?(?:over |down )?to|there(?:'s| is| are)|you know|among|of|out of`, liked,
		`(?:my )?\w+ (?:loved|liked|enjoyed|recommended|shared|sent me|showed me)`,
	) + ` )?`)
	predicate = regexp.MustCompile(` (?:(?:is|was|looks|sounds|seems) ` + praise + `|(?:deserves|needs) ` + aVote + `)$`)
	pronoun   = whole(``, `it`, `(?:that|this)(?: `+noun+`)?`)
	several   = regexp.MustCompile(`\b` + nouns + `\b`)

	otherStory = regexp.MustCompile(`(?:\b` + noun + `|` + quoted + `|\d)(?:,? and|,| &) (?:also )?(?:the [^,.;]*\b` + noun + `\b|` + quoted + `|#|(?:story|number|rank) #?\d)`)
)

// Requests that ask for no vote.
var (
	question = regexp.MustCompile(`^` + courtesy + `(?:did|have|has|had|do|don'?t|does|never|is|are|was|were|am|should|how|what|which|who|why|when|` +
		`tell|show|list|count|read|check|summari[sz]e|give me|my up-?votes?)\b`)
	aboutCount = regexp.MustCompile(`^up-?vote (?:count|total|tally|history|status)\W*$`)
	noVote     = regexp.MustCompile(`^` + courtesy + `(?:(?:did|have|should) i(?: already| ever)?|don'?t|do not|never) ` + verb)
)
