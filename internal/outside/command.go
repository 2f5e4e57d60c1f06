package outside

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/ofb-project/ofb/internal/config"
	"github.com/ofb-project/ofb/internal/record"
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

// Describe completes what is recorded of an exec: agent. A program without a
// declared version is known by the files that its command names.
func Describe(agent string, p record.Program) (*record.Program, error) {
	argv, err := words(agent)
	if err != nil {
		return nil, err
	}
	if p.Dir, err = filepath.Abs(p.Dir); err != nil {
		return nil, err
	}
	if p.TimeoutS == 0 {
		p.TimeoutS = config.ProgramTimeout.Seconds()
	}
	if p.Files = ""; p.Version == "" {
		p.Files = fingerprint(p.Dir, argv)
	}
	return &p, nil
}

// fingerprint hashes the arguments that are files or, if there is none, the
// program itself. An interpreter is so left out, and two machines agree.
func fingerprint(dir string, argv []string) string {
	sum, found := sha256.New(), false
	for _, word := range argv[1:] {
		found = hashFile(sum, inFolder(dir, word)) || found
	}
	if !found && !hashFile(sum, inFolder(dir, argv[0])) {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))[:16]
}

func hashFile(sum io.Writer, path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, _ = fmt.Fprintln(sum, info.Size())
	if info.Size() <= config.MaxProgramFile {
		_, err = io.Copy(sum, file)
	}
	return err == nil
}
