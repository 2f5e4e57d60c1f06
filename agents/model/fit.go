package model

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ofb-project/ofb/agents/model/api"
	"github.com/ofb-project/ofb/agents/model/chat"
	"github.com/ofb-project/ofb/record"
)

const (
	// An attempt has baseTimeout, or localTimeout on the user's own server, and tokenTime for each token of its output limit.
	baseTimeout  = 2 * time.Minute
	localTimeout = 10 * time.Minute
	tokenTime    = 50 * time.Millisecond
	// maxGrownTimeout is how far a default deadline doubles when it is missed.
	maxGrownTimeout = 30 * time.Minute
)

// fit chooses what the user left open. It starts from the listings, and learns
// the rest from the service's refusals. What the user gave never changes.
type fit struct {
	asked record.Model
	can   api.Abilities
	// patience is the part of the deadline that does not depend on the output limit.
	patience time.Duration

	mu  sync.Mutex
	now record.Settled
	// pinned is set once the model has answered at the present level, here or in an earlier run.
	pinned bool
}

// start settles what is known before the first call.
func (c *Client) start(can api.Abilities) error {
	can.Quirks.CompletionTokens = can.Quirks.CompletionTokens || c.model.API == record.OpenAI && within(c.base, "openai.com", "azure.com")
	// A schema comes first in OpenAI's cache, and outside a conversation it changes with the menu.
	can.Quirks.CacheOff = c.needs.Schema && !c.needs.Images && !c.needs.History && c.chargesForCache()
	can.Quirks.CacheMarks = c.needs.History && (c.model.API == record.Anthropic || chat.RoutesToAnthropic(c.model) || c.chargesForCache())
	if c.model.API == record.OpenAI && within(c.base, "deepseek.com", "z.ai", "bigmodel.cn", "moonshot.ai") {
		can.Quirks.ThinkingOff = "disabled"
	}
	f := &c.fit
	f.asked, f.can, f.patience = c.model, can, baseTimeout
	if isLocal(c.base) {
		f.patience = localTimeout
	}
	f.now = record.Settled{Quirks: can.Quirks}
	if earlier := c.model.Settled; earlier != nil {
		f.now, f.pinned = *earlier, true
	}
	f.now.Prices = c.meter.source
	switch level := c.model.Reasoning; {
	case f.pinned:
	case level == "":
		f.now.Reasoning = f.after("")
	case slices.Contains(f.levels(), level) || slices.Contains(can.BudgetLevels, level):
		f.now.Reasoning, f.now.Quirks.ThinkingBudget = level, can.Quirks.ThinkingBudget || !slices.Contains(f.levels(), level)
	case len(f.levels()) == 0:
		return record.BadInput("%s takes no level of reasoning: drop --reasoning", c.model.Name)
	default:
		return record.BadInput("%s does not take --reasoning %s: pass one of %s, or drop it for the lowest", c.model.Name, level, strings.Join(f.levels(), ", "))
	}
	f.makeRoom(f.now.MaxOutputTokens)
	return nil
}

// chargesForCache reports whether the model is one of OpenAI's that cache at breakpoints, and charge extra to write there.
func (c *Client) chargesForCache() bool {
	openAI := c.model.API == record.Responses || within(c.base, "openai.com") || c.model.API == record.OpenRouter && strings.HasPrefix(c.model.Name, "openai/")
	listed := c.route.rates
	if listed == nil {
		listed, _ = ratesOf(record.Model{Name: c.model.Name, API: c.model.API}, c.base)
	}
	return openAI && listed != nil && listed[0].CacheWrite != nil && *listed[0].CacheWrite > listed[0].Input
}

func (f *fit) current() record.Settled {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.now
}

func (f *fit) levels() []string {
	if f.now.Quirks.ThinkingBudget {
		return f.can.BudgetLevels
	}
	return f.can.Levels
}

// after returns the level above this one, the lowest for none, and the server's own when no other is left.
func (f *fit) after(level string) string {
	levels := append(slices.Clone(f.levels()), record.ServerReasoning)
	return levels[min(slices.Index(levels, level)+1, len(levels)-1)]
}

// ceiling is how far the output limit may grow.
func (f *fit) ceiling() int {
	most := api.LevelNamed(f.now.Reasoning).Ceiling
	return min(most, cmp.Or(f.can.MaxOutputTokens, most))
}

// makeRoom gives a reply at least so many tokens, within the ceiling, and the time for them.
func (f *fit) makeRoom(tokens int) {
	f.now.MaxOutputTokens = cmp.Or(f.asked.MaxOutputTokens, min(max(tokens, api.LevelNamed(f.now.Reasoning).OutputTokens), f.ceiling()))
	needed := (f.patience + time.Duration(f.now.MaxOutputTokens)*tokenTime).Round(time.Second).Seconds()
	f.now.TimeoutS = cmp.Or(f.asked.TimeoutS, min(max(f.now.TimeoutS, needed), MaxAttemptTimeout.Seconds()))
}

// grow reports whether the next request has more room than one that was cut short.
func (f *fit) grow(sent record.Settled) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.makeRoom(max(f.now.MaxOutputTokens, 4*sent.MaxOutputTokens))
	return f.now.MaxOutputTokens > sent.MaxOutputTokens
}

// wait doubles a deadline that was missed.
func (f *fit) wait(sent record.Settled) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.now.TimeoutS = cmp.Or(f.asked.TimeoutS, max(f.now.TimeoutS, min(2*sent.TimeoutS, maxGrownTimeout.Seconds())))
}

// pin fixes the level of a reply, and reports false if another run has moved it meanwhile.
func (f *fit) pin(sent record.Settled) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	same := sent.Reasoning == f.now.Reasoning
	f.pinned = f.pinned || same
	return same
}

// Protocol holds the settings that decide how a model's defaults are settled, and when a cut reply counts against it.
func Protocol() record.Protocol {
	return record.Protocol{"reasoning_levels": int(crc32.ChecksumIEEE(fmt.Append(nil, api.Levels))), "fair_output_tokens": fairOutputTokens}
}
