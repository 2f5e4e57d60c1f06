package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/internal/eval/suite"
	"github.com/ofb-project/ofb/internal/eval/trial"
	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/internal/yamlfile"
)

// conditionFlags say who plays an evaluation's matches. The keys of a
// condition in a suite file are these same flags, with _ for -.
type conditionFlags struct {
	prompt  promptFlags
	agent   agentFlags
	limits  limitFlags
	version string
	files   []string
}

func (f *conditionFlags) add(fs *pflag.FlagSet) {
	f.prompt.add(fs)
	f.agent.add(fs)
	fs.StringVar(&f.version, "agent-version", "", "the `VERSION` of an exec: agent; trials of another version are not reused")
	fs.StringArrayVar(&f.files, "agent-file", nil, "a `FILE` that defines an exec: agent (default those that its command names); may be repeated")
	f.limits.addAs(fs, "max-match-cost")
}

func newConditionFlags() (*conditionFlags, *pflag.FlagSet) {
	f, fs := new(conditionFlags), pflag.NewFlagSet("condition", pflag.ContinueOnError)
	fs.SortFlags = false
	f.add(fs)
	return f, fs
}

func conditionKeys() (keys []string) {
	_, fs := newConditionFlags()
	fs.VisitAll(func(flag *pflag.Flag) { keys = append(keys, strings.ReplaceAll(flag.Name, "-", "_")) })
	return keys
}

// condition is who plays: a Spec that lacks only its scenario.
type condition struct {
	name   string
	trials int
	spec   record.Spec
	// identity holds what defines an outside agent.
	identity trial.Definition
}

// conditionOf reads a suite's condition, whose paths start from dir. The
// command line fills in what it leaves open, and used notes the flags that did.
func (a *app) conditionOf(c suite.Condition, dir string, base record.Spec, commandLine *pflag.FlagSet, used map[string]bool) (condition, error) {
	f, fs := newConditionFlags()
	for _, setting := range c.Settings {
		if err := setFlag(fs, setting, dir); err != nil {
			return condition{}, err
		}
	}
	f.fill(fs, commandLine, used)
	spec, err := f.spec(a, base)
	var identity trial.Definition
	if err == nil {
		identity, err = f.identity(spec)
	}
	return condition{cmp.Or(c.Name, trial.Label(spec)), c.Trials, spec, identity}, inPlace(c.Place, err)
}

func setFlag(fs *pflag.FlagSet, setting yamlfile.Field, dir string) error {
	flag := fs.Lookup(strings.ReplaceAll(setting.Name, "_", "-"))
	values := []yamlfile.Value{setting.Value}
	if _, repeats := flag.Value.(pflag.SliceValue); repeats {
		values = setting.Items()
	}
	for _, value := range values {
		text, err := flagText(flag, value, dir)
		if err != nil {
			return err
		}
		if err := flag.Value.Set(text); err != nil {
			return value.Errorf("%.60q: %w", text, err)
		}
	}
	flag.Changed = true
	return nil
}

// flagText words a value of a suite file as flag takes it.
func flagText(flag *pflag.Flag, value yamlfile.Value, dir string) (string, error) {
	switch flag.Value.Type() {
	case "bool":
		b, err := value.Bool()
		return strconv.FormatBool(b), err
	case "int":
		n, err := value.Int()
		return strconv.Itoa(n), err
	case "float64":
		n, err := value.Number()
		return strconv.FormatFloat(n, 'g', -1, 64), err
	}
	text, err := value.Text()
	if file, replays := strings.CutPrefix(text, "replay:"); replays && flag.Name == "agent" {
		return "replay:" + pathFrom(dir, file), err
	}
	if flag.Name == "prompt" || flag.Name == "agent-file" {
		return pathFrom(dir, text), err
	}
	return text, err
}

// fill copies the command line's flags that fs lacks. A condition that names an
// agent takes nothing meant for a model, nor the other way round.
func (f *conditionFlags) fill(fs, commandLine *pflag.FlagSet, used map[string]bool) {
	namesAgent, namesModel := cmp.Or(f.agent.agent, agentModel) != agentModel, f.agent.model.given() != ""
	commandLine.Visit(func(given *pflag.Flag) {
		flag := fs.Lookup(given.Name)
		if flag == nil || flag.Changed {
			return
		}
		forModel := f.agent.model.flags.Lookup(flag.Name) != nil
		forAgent := strings.HasPrefix(flag.Name, "agent")
		if namesAgent && (forModel || !strings.HasPrefix(f.agent.agent, "exec:") && !strings.HasPrefix(flag.Name, "max-")) || namesModel && forAgent {
			return
		}
		// The same flag has parsed these values once already.
		if list, ok := given.Value.(pflag.SliceValue); ok {
			_ = flag.Value.(pflag.SliceValue).Replace(list.GetSlice())
		} else {
			_ = flag.Value.Set(given.Value.String())
		}
		flag.Changed, used[flag.Name] = true, true
	})
}

func (f *conditionFlags) spec(a *app, spec record.Spec) (record.Spec, error) {
	if f.agent.agent == "" && !f.agent.model.wanted(a) {
		return spec, record.Errorf(record.ErrInput, "say who plays: --model NAME, or --agent greedy, random, hold or exec:COMMAND")
	}
	if f.agent.agent == "human" {
		return spec, record.Errorf(record.ErrInput, "a person plays one match at a time: use `ofb run --agent human`")
	}
	if err := cmp.Or(f.prompt.apply(&spec), f.limits.apply(&spec)); err != nil {
		return spec, err
	}
	err := f.agent.apply(a, &spec)
	return spec, err
}

// identity tells one version of an outside agent from the next, so that its old results do not pass for new ones.
func (f *conditionFlags) identity(spec record.Spec) (trial.Definition, error) {
	identity, files := trial.Definition{}, f.files
	kind, rest, _ := strings.Cut(spec.Agent, ":")
	switch {
	case kind != "exec" && (f.version != "" || len(files) > 0):
		return nil, record.Errorf(record.ErrInput, "--agent-version and --agent-file go with --agent exec:COMMAND")
	case kind == "replay":
		files = []string{rest}
	case f.version != "":
		identity["agent.version"] = f.version
	case kind == "exec" && len(files) == 0:
		words, _ := shellwords.Parse(rest) // starting the agent reports a bad command
		files = slices.DeleteFunc(words, func(word string) bool {
			info, err := os.Stat(expandHome(word))
			return err != nil || !info.Mode().IsRegular()
		})
	}
	for _, path := range files {
		digest, err := fileDigest(expandHome(path))
		if err != nil {
			return nil, record.Errorf(record.ErrInput, "%w", err)
		}
		identity["agent.file "+filepath.Base(path)] += trial.Short(digest)
	}
	return identity, nil
}

func fileDigest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// inPlace says where in a file an error arose, if in any.
func inPlace(place string, err error) error {
	if err == nil || place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}
