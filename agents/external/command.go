package external

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/ofb-project/ofb/internal/textfile"
	"github.com/ofb-project/ofb/record"
)

// words splits an agent's command as a shell would, but expands and runs nothing.
func words(agent record.Agent) ([]string, error) {
	command := agent.Arg()
	if runtime.GOOS == "windows" {
		command = strings.ReplaceAll(command, `\`, `\\`) // there it separates folders
	}
	parser := shellwords.NewParser()
	argv, err := parser.Parse(command)
	switch {
	case err != nil:
		return nil, record.BadInput("%s has an open quote or bracket", agent)
	case parser.Position >= 0:
		return nil, record.BadInput("%s needs a shell, and ofb runs none: use exec:sh -c '...'", agent)
	case len(argv) == 0 || argv[0] == "":
		return nil, record.BadInput("exec: needs a command, such as --agent 'exec:python3 agent.py'")
	}
	for i, word := range argv {
		argv[i] = textfile.ExpandHome(word)
	}
	return argv, nil
}

// locate finds the command's program, on PATH if it is a bare name.
func locate(dir, name string) (string, error) {
	if filepath.Base(name) != name {
		name = textfile.From(dir, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", record.BadInput("the agent cannot be run: %w", err)
	}
	return path, nil
}
