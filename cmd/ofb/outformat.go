package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/record"
)

var (
	// ending leaves out what only follows a dot by chance, as in gpt-4.1 or a name from mktemp.
	ending         = regexp.MustCompile(`\.(7z|[a-z][a-z0-9]{0,7})$`)
	formatOfEnding = map[string]string{
		".md": "markdown", ".markdown": "markdown", ".csv": "csv", ".json": "json", ".html": "html", ".htm": "html", ".yaml": "yaml", ".yml": "yaml",
		".tex": "latex", ".jsonl": "jsonl", ".ndjson": "jsonl",
	}
	endingOfFormat = map[string]string{"text": ".txt", "markdown": ".md", "latex": ".tex"}
	// Any format may have a plain ending, and none a binary one.
	plainEndings  = []string{"", ".txt", ".log", ".out", ".tmp"}
	binaryEndings = []string{".zip", ".zst", ".xz", ".bz2", ".7z", ".tar", ".tgz", ".gz", ".xlsx", ".xls", ".pdf", ".png", ".parquet"}
)

func (a *app) outEnding() string {
	return ending.FindString(strings.TrimSuffix(strings.ToLower(a.outPath), ".gz"))
}

// outFormat is the format that the ending of -o asks for, if any.
func (a *app) outFormat() string { return formatOfEnding[a.outEnding()] }

// formatsOf lists the formats that a command writes.
func formatsOf(cmd *cobra.Command, args []string) []string {
	switch name := cmd.Name(); {
	case name == "report", name == "eval" && !isOn(cmd, "dry-run"):
		return report.Formats
	case name == "export":
		return []string{"json", "html", "jsonl"}
	case name == "scenarios" && len(args) > 0:
		return []string{"yaml", "json"}
	}
	return []string{"text", "json"}
}

// askedFormat is the format that a flag names, if any.
func askedFormat(cmd *cobra.Command) string {
	for _, f := range [][2]string{{"html", "html"}, {"matches", "csv"}, {"json", "json"}} {
		if isOn(cmd, f[0]) {
			return f[1]
		}
	}
	return valueOf(cmd.Flags(), "format")
}

// valueOf is empty for a flag that was not given.
func valueOf(fs *pflag.FlagSet, name string) string {
	if !fs.Changed(name) {
		return ""
	}
	return fs.Lookup(name).Value.String()
}

func isOn(cmd *cobra.Command, name string) bool { return valueOf(cmd.Flags(), name) == "true" }

// settleFormat gives the ending of -o its meaning, or refuses it.
func (a *app) settleFormat(cmd *cobra.Command, args []string) error {
	formats, asked, end, named := formatsOf(cmd, args), askedFormat(cmd), a.outEnding(), a.outFormat()
	if named == "jsonl" && !slices.Contains(formats, named) {
		named = "" // what --json prints is JSON Lines too
	}
	switch {
	case isOn(cmd, "html") && a.json:
		return record.BadInput("--html and --json ask for different formats: keep one")
	case slices.Contains(plainEndings, end), asked != "" && named == "" && !slices.Contains(binaryEndings, end):
	case !slices.Contains(formats, named):
		var endings []string
		for _, format := range formats {
			endings = append(endings, cmp.Or(endingOfFormat[format], "."+format))
		}
		return record.BadInput("`ofb %s` writes no %s file here: end -o in %s, and add .gz to compress it",
			cmd.Name(), end, strings.Join(endings, " or "))
	case asked != "" && asked != named:
		return record.BadInput("a flag asks for %s, but -o ends in %s: change one of them", asked, end)
	case named == "json" && cmd.Name() != "report": // which reads the ending itself
		a.json = true
	}
	return nil
}
