package config

import "time"

// Bounds on a tool conversation.
const (
	// SameAction is how often one action may give one result before it counts as a loop.
	SameAction = 3
	// FailedActions is how many actions may be refused without progress between them.
	FailedActions = 5
)

// Bounds on the upvote task.
const (
	// VoteAttempts is how many conversations one request may take.
	VoteAttempts = 3
	// VoteToolCalls is how many tool calls one request may take, over all its attempts.
	VoteToolCalls = 24
	// VoteRequestBytes is the longest request, and the longest target.
	VoteRequestBytes = 4000
	// VoteListingPages is how many pages of a listing are searched for the target.
	VoteListingPages = 3
	// VoteCandidates is how many of the closest titles are listed when none matches.
	VoteCandidates = 5
	// VotePageChars is how much of a page's text the agent is shown.
	VotePageChars = 4000
	// VoteWait is how long a vote's background request may take before the page is left.
	VoteWait = 10 * time.Second
	// VoteWatch is how long each page stays in a window that someone is watching.
	VoteWatch = 700 * time.Millisecond
)

// Bounds on logging in.
const (
	// Logins is how often one run may log in. Sites answer many logins with a captcha.
	Logins = VoteAttempts + 1
	// LoginWait is how long a site may take to answer its login form.
	LoginWait = 30 * time.Second
)
