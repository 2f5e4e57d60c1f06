package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ofb-project/ofb/agents/external"
	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/internal/yamlfile"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// conditionFlags say who plays an evaluation's matches. The keys of a
// condition in a suite file are these same flags, with _ for -.
type conditionFlags struct {
	prompt promptFlags
	agent  agentFlags
	limits limitFlags
}

func (f *conditionFlags) add(fs *pflag.FlagSet) {
	f.prompt.add(fs)
	f.agent.add(fs)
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
	// place is its file and line, if it has any.
	name, place string
	trials      int
	spec        record.Spec
	// identity holds what defines the agent and is not in spec.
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
		identity, err = replayed(spec)
	}
	return condition{cmp.Or(c.Name, trial.Label(spec)), c.Place, c.Trials, spec, identity}, inPlace(c.Place, err)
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
	if file, replays := strings.CutPrefix(text, agentReplay); replays && flag.Name == "agent" {
		return agentReplay + pathFrom(dir, file), err
	}
	if flag.Name == "prompt" {
		return pathFrom(dir, text), err
	}
	return text, err
}

// takes reports whether a flag of the command line concerns the condition as the suite wrote it.
func (f *conditionFlags) takes(flag string) bool {
	switch agent := cmp.Or(f.agent.agent, agentModel); {
	case agent == agentModel:
		return !f.agent.given() || !strings.HasPrefix(flag, "agent")
	case strings.HasPrefix(agent, external.ExecPrefix):
		return flag == "timeout" || f.agent.model.flags.Lookup(flag) == nil
	}
	return flag == "max-decisions"
}

// fill copies the command line's flags that fs lacks.
func (f *conditionFlags) fill(fs, commandLine *pflag.FlagSet, used map[string]bool) {
	var open []*pflag.Flag
	commandLine.Visit(func(given *pflag.Flag) {
		if flag := fs.Lookup(given.Name); flag != nil && !flag.Changed && f.takes(flag.Name) {
			open = append(open, given)
		}
	})
	for _, given := range open {
		flag := fs.Lookup(given.Name)
		// The same flag has parsed these values once already.
		if list, ok := given.Value.(pflag.SliceValue); ok {
			_ = flag.Value.(pflag.SliceValue).Replace(list.GetSlice())
		} else {
			_ = flag.Value.Set(given.Value.String())
		}
		flag.Changed, used[flag.Name] = true, true
	}
}

func (f *conditionFlags) spec(a *app, spec record.Spec) (record.Spec, error) {
	if f.agent.agent == "" && !f.agent.model.wanted(a) {
		return spec, record.Errorf(record.ErrInput, "say who plays: --model NAME, or --agent greedy, random, hold or exec:COMMAND")
	}
	if f.agent.agent == agentHuman {
		return spec, record.Errorf(record.ErrInput, "a person plays one match at a time: use `ofb run --agent human`")
	}
	if err := cmp.Or(f.prompt.apply(&spec), f.limits.apply(&spec)); err != nil {
		return spec, err
	}
	err := f.agent.apply(a, &spec)
	return spec, err
}

// replayed names the contents of the file that a replay: agent plays, which its Spec knows only by path.
func replayed(spec record.Spec) (trial.Definition, error) {
	path, ok := strings.CutPrefix(spec.Agent, agentReplay)
	if !ok {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, record.Errorf(record.ErrInput, "%w", err)
	}
	return trial.Definition{"agent.file": trial.Short(record.Digest(data))}, nil
}

// inPlace says where in a file an error arose, if in any.
func inPlace(place string, err error) error {
	if err == nil || place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}
