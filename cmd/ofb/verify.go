package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/eval/verifier"
	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify RUN|FILE|EVALUATION...",
		Short: "Play a recorded match again with no model, and compare",
		Long: "Verify takes a stored run or evaluation, an export, a published run, a bare OpenFront game record or a file of positions.\n" +
			"It plays the match again in the client, checks each link from the plan through prompts and replies to the score,\n" +
			"and names the first difference. No record can prove " + verify.Unprovable + ".",
		Example: "  ofb verify last\n  ofb verify --game ~/openfront match.json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.verify(cmd.Context(), args) },
	}
	a.machineFlags(cmd.Flags(), "off")
	return cmd
}

func (a *app) verifier() (verifier.Verifier, error) {
	machine, err := a.machine()
	v := verifier.Verifier{Job: a.job, Data: &a.data, Machine: machine, Jobs: eval.ComputingJobs()}
	v.Hooks.Notify = func(line string) { a.Status(line) }
	return v, err
}

func (a *app) verify(ctx context.Context, sources []string) error {
	failed := 0
	for _, source := range sources {
		ok, err := a.verifySource(ctx, source)
		if err != nil {
			return err
		}
		if !ok {
			failed++
		}
	}
	if !a.json && failed < len(sources) {
		a.Printf("No record can prove %s.\n", verify.Unprovable)
	}
	if failed > 0 {
		return record.Errorf(record.ErrRejected, "%d of %d did not verify", failed, len(sources))
	}
	return nil
}

func (a *app) verifySource(ctx context.Context, source string) (ok bool, err error) {
	v, err := a.verifier()
	if err != nil {
		return false, err
	}
	all, noun := v.Evaluation, "run"
	switch {
	case v.IsEvaluation(source):
	case position.IsSet(source):
		all, noun = v.Positions, "position"
	default:
		found, err := v.Run(ctx, source)
		if err != nil {
			return false, err
		}
		return found.OK, a.printAudit(source, found)
	}
	total, err := all(ctx, source, func(found verify.Report) error {
		if a.json {
			return nil
		}
		return a.printAudit(found.RunID, found)
	})
	switch {
	case err != nil:
		return false, err
	case a.json:
		return total.OK, a.PrintJSON(total)
	}
	total.Contradicted, total.Unchecked = nil, nil // each has been printed with its run
	return total.OK, a.printAudit(source+", "+count(len(total.Runs), noun), total.Report)
}

func (a *app) printAudit(source string, r verify.Report) error {
	if a.json {
		return a.PrintJSON(r)
	}
	verdict := string(r.Verification)
	if !r.OK {
		verdict = "NOT VERIFIED"
	}
	a.Printf("%s: %s. Hashes %d/%d", console.OneLine(source), verdict, r.HashesMatched, r.HashesChecked)
	if r.MenusChecked > 0 {
		a.Printf(", menus %d/%d, observations %d/%[2]d", r.MenusMatched, r.MenusChecked, r.ObservationsMatched)
	}
	a.Printf(".\n")
	if !r.OK {
		a.Printf("  first difference: %s\n", console.OneLine(r.FirstDifference))
	}
	for _, link := range r.Unchecked {
		a.Printf("  not checked: %s\n", console.OneLine(link))
	}
	for _, c := range r.Contradicted {
		a.Printf("  contradicted: %s\n", console.OneLine(fmt.Sprintf("decision %d, slot %d, %s is recorded as %s; the engine shows %s (%s)",
			c.Decision, c.Slot, c.Action, c.Recorded, c.Found, c.Evidence)))
	}
	return nil
}
