package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/eval/verifier"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/verify"
)

func TestTheReportRanksTheAgentsAndVerifies(t *testing.T) {
	var out strings.Builder
	data := &store.Folder{Dir: t.TempDir()}
	if err := evaluate(t.Context(), data.Dir, &out); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{`halve +100% \[51, 100\] +2.75 `, `count +25% \[5, 70\] +6.00 `, `halve +count +\+75%`} {
		if !regexp.MustCompile(row).MatchString(out.String()) {
			t.Errorf("no row %s in\n%s", row, &out)
		}
	}
	v := verifier.Verifier{Data: data, Job: harness.Job{Registry: registry, Browsers: new(harness.Pool)}}
	defer data.Close()
	defer v.Browsers.Close()
	found, err := v.Evaluation(t.Context(), "guess", func(verify.Report) error { return nil })
	if err != nil || found.Verification != "verified" || len(found.Runs) != 8 {
		t.Errorf("%+v, %v", found, err)
	}
}
