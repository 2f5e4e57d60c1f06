package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func TestRepairsAreCountedInEveryFormat(t *testing.T) {
	var all runs
	all.add("loose", "A", 1)
	all.add("loose", "B", 2)
	if text := written(t, all.report(), "text"); strings.Contains(text, "Repair") {
		t.Errorf("with no repairs:\n%s", text)
	}
	all[0].Summary.Repaired, all[0].Summary.Repairs = 2, map[record.Repair]int{record.CodeFence: 2, record.LongNote: 1}
	all[1].Summary.Repaired, all[1].Summary.Repairs = 1, map[record.Repair]int{record.CodeFence: 1}
	for format, want := range map[string]string{
		"text": `any +3 \(75%\)\n.*code_fence +3 \(75%\)\n.*long_note +1 \(25%\)`,
		"csv":  `,repaired,repairs,.*\n.*,3,code_fence:3 long_note:1,`,
		"json": `"repaired": ?3,\s*"repairs": ?\{\s*"code_fence": ?3`,
		"html": `(?s)code_fence.*\(75%\).*long_note`,
	} {
		if got := written(t, all.report(), format); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("the %s lacks %s:\n%s", format, want, got)
		}
	}
}
