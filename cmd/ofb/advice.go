package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

// nextCommand is what to type after a run that ended with cause, if anything can succeed.
func (a *app) nextCommand(ctx context.Context, run record.Run, cause error) string {
	data := ""
	if a.data != expandHome(cmp.Or(a.env("OFB_DATA"), defaultData)) {
		data = fmt.Sprintf(" --data %q", a.data)
	}
	resume := "ofb resume " + run.ID + data
	// A run keeps its settings, so it would meet these faults again.
	setup, _ := errors.AsType[harness.SetupError](cause)
	lasting := slices.Contains([]string{model.BadRequest, model.UnknownModel, model.NoRoute, model.BadEndpoint}, setup.Code)
	switch {
	case errors.Is(cause, record.ErrInput) || lasting || run.Trial != nil && errors.Is(cause, record.ErrLimit):
		return ""
	case cause == nil || errors.Is(cause, record.ErrRejected) || run.Spec.Task != taskOpenFront:
		return "ofb view " + run.ID + data
	case !errors.Is(cause, guard.ErrCost) && !errors.Is(cause, guard.ErrTokens):
		return resume
	}
	usd, tokens := a.likely(ctx, run).Enough()
	if limit := run.Spec.Limits.MaxCostUSD; errors.Is(cause, guard.ErrCost) || limit > 0 && usd > limit {
		resume += fmt.Sprintf(" --max-cost %g", raised(limit, usd))
	}
	if limit := run.Spec.Limits.MaxTokens; errors.Is(cause, guard.ErrTokens) || limit > 0 && tokens > limit {
		resume += fmt.Sprintf(" --max-tokens %d", raised(limit, tokens))
	}
	return resume
}

// raised doubles a limit that was reached although the estimate says that it is enough.
func raised[N int | float64](limit, enough N) N {
	if enough > limit {
		return enough
	}
	return 2 * limit
}
