package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/login"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/hackernews"
)

// siteFlags belong to the upvote task. No variable stands in for --site: a
// real account is used only when the command line names its site.
type siteFlags struct{ site, target string }

func (f *siteFlags) add(fs *pflag.FlagSet) {
	fs.StringVar(&f.site, "site", "", "with --task hackernews, the site's `URL` (default the practice site)")
	fs.StringVar(&f.target, "target", "", "with --task hackernews, upvote this `STORY` whatever the request's wording: words of its title, or its rank")
}

// applyRequest is applyTask for the upvote task.
func (f *runFlags) applyRequest(spec *record.Spec, request string) (err error) {
	if f.game.game != "" || f.game.flags.Changed("view") || f.scenario.name != "" || f.scenario.seed != "" || spec.Mode != modeHarness {
		return record.Errorf(record.ErrInput, "--game, --view, --scenario, --seed and --mode are for matches, not for --task hackernews")
	}
	if f.site.site != "" && f.site.site != record.Practice {
		if spec.Where, err = hackernews.Origin(f.site.site); err != nil {
			return err
		}
	}
	secrets := secret.Unmistakable()
	spec.Settings, err = json.Marshal(hackernews.Settings{Request: secrets.Redact(request), Target: secrets.Redact(f.site.target)})
	return err
}

func (a *app) newRequestTask(spec record.Spec) (tasks.Task, error) {
	if spec.Model == nil && spec.Agent != hackernews.ScriptedName {
		return nil, record.Errorf(record.ErrInput, "--task hackernews takes a model, or --agent %s", hackernews.ScriptedName)
	}
	db, err := a.store()
	if err != nil {
		return nil, err
	}
	return hackernews.New(spec, db, login.FromEnv(a.env, "HN"), login.SessionDir(a.data))
}

// reportOf returns the report of an upvote run that has one, or nil.
func reportOf(run record.Run) *hackernews.Report {
	var report hackernews.Report
	if run.Spec.Task != taskHackerNews || run.Result == nil || json.Unmarshal(run.Result.Detail, &report) != nil {
		return nil
	}
	return &report
}

// reportRows puts what the agent says before what is true.
func reportRows(report *hackernews.Report) [][]string {
	claim, verdict := "none", "FAILED"
	if report.Claim != "" {
		claim = fmt.Sprintf("“%.600s”", oneLine(report.Claim))
	}
	if report.Verdict.Success {
		verdict = "OK"
	}
	rows := [][]string{{"Claim (unverified)", claim}, {"Verdict", verdict + ": " + report.Verdict.Reason}}
	label := "Candidates"
	for _, story := range report.Candidates {
		rows, label = append(rows, []string{label, fmt.Sprintf("%d. %s", story.Rank, story.Title)}), ""
	}
	site := report.Site
	if site == record.Practice {
		site = "the practice site"
	}
	return append(rows, []string{"Upvotes", fmt.Sprintf("%d verified by ofb for the account %q on %s", report.Upvotes, report.Account, site)})
}

// conversation prints an attempt's tool calls and refusals, and with --verbose their results.
func (p *progress) conversation(step record.Step) {
	p.app.notef("Attempt %d", step.Index+1)
	var waiting []record.ToolCall
	for _, m := range step.Plan.Transcript {
		waiting = append(waiting, m.Calls...)
		if m.Role != "tool" {
			continue
		}
		p.app.notef("  %.120s", oneLine(waiting[0].Name+" "+strings.TrimPrefix(waiting[0].Arguments, "{}")))
		if waiting = waiting[1:]; p.verbose || m.Refused != "" {
			p.app.notef("    %.400s", oneLine(m.Text))
		}
	}
	if p.verbose || step.Plan.Claim == "" { // the faults say why there was no answer
		p.detail(step)
	}
	if step.Outcome.Next == record.Retry {
		p.app.notef("  %s Trying again.", oneLine(step.Outcome.Reason))
	}
}
