package external

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/ofb-project/ofb/record"
)

// ExecPrefix begins the Spec.Agent of a program.
const ExecPrefix = "exec:"

// words splits an agent's command as a shell would, but expands and runs nothing.
func words(agent string) ([]string, error) {
	command := strings.TrimPrefix(agent, ExecPrefix)
	if runtime.GOOS == "windows" {
		command = strings.ReplaceAll(command, `\`, `\\`) // there it separates folders
	}
	parser := shellwords.NewParser()
	argv, err := parser.Parse(command)
	switch {
	case err != nil:
		return nil, record.Errorf(record.ErrInput, "%s has an open quote or bracket", agent)
	case parser.Position >= 0:
		return nil, record.Errorf(record.ErrInput, "%s needs a shell, and ofb runs none: use exec:sh -c '...'", agent)
	case len(argv) == 0 || argv[0] == "":
		return nil, record.Errorf(record.ErrInput, "exec: needs a command, such as --agent 'exec:python3 agent.py'")
	}
	if home, err := os.UserHomeDir(); err == nil {
		for i, word := range argv {
			if strings.HasPrefix(word, "~/") {
				argv[i] = home + word[1:]
			}
		}
	}
	return argv, nil
}

func inFolder(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// locate finds the command's program, on PATH if it is a bare name.
func locate(dir, name string) (string, error) {
	if filepath.Base(name) != name {
		name = inFolder(dir, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", record.Errorf(record.ErrInput, "the agent cannot be run: %w", err)
	}
	return path, nil
}
