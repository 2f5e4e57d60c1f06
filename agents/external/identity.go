package external

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

const (
	// programTimeout is the default time for one answer of an exec: agent, its start included.
	programTimeout = time.Minute
	// maxProgramFiles is the most files that its command may name, those in folders included.
	maxProgramFiles = 100_000
	// maxProgramSource is the largest of its files that is searched for imports.
	maxProgramSource = 1 << 20
)

// Describe completes what is recorded of an exec: agent. It is known by its
// arguments, and by its declared version or else the contents of its files.
func Describe(agent record.Agent, p record.Program) (*record.Program, error) {
	argv, err := words(agent)
	if err != nil {
		return nil, err
	}
	if p.Dir, err = filepath.Abs(p.Dir); err != nil {
		return nil, err
	}
	if p.TimeoutS == 0 {
		p.TimeoutS = programTimeout.Seconds()
	}
	if p.Args, p.Contents, p.Files = argsDigest(p.Dir, argv), "", ""; p.Version == "" {
		p.Contents, err = contentsDigest(p.Dir, argv)
	}
	return &p, err
}

// unchanged returns an error unless the files are those that p describes.
func unchanged(agent record.Agent, argv []string, p *record.Program) (err error) {
	was, now := p.Contents, ""
	switch {
	case p.Version != "":
	case p.Args == "":
		was, now = p.Files, filesDigest(p.Dir, argv)
	default:
		now, err = contentsDigest(p.Dir, argv)
	}
	if err == nil && was != now {
		return record.BadInput("the files of %s have changed, so it is another agent: restore them, or play on with `ofb fork`; "+
			"one that writes to a file or folder in its command needs --agent-version", agent)
	}
	return err
}

// Same reports whether two runs' programs are alike in all that their records show, whatever their revisions.
func Same(was, now record.Spec) bool {
	old, p := was.Program, now.Program
	switch {
	case old == nil || old.Version != p.Version:
		return false
	case old.Args != "":
		return old.Args == p.Args && old.Contents == p.Contents
	}
	argv, err := words(was.Agent)
	return err == nil && argsDigest(old.Dir, argv) == p.Args && (p.Version != "" || old.Files == filesDigest(p.Dir, argv))
}

// Doubt says why a program that is the Same may yet have changed since a time, or returns "".
func Doubt(spec record.Spec, since time.Time) (why string) {
	argv, err := words(spec.Agent)
	if err != nil || spec.Program.Version != "" {
		return ""
	}
	inv := takeInventory(spec.Program.Dir, argv)
	if inv.opaque {
		return "its command does not show where all its code is"
	}
	unhashed := inv.data
	if spec.Program.Contents == "" {
		unhashed = slices.Concat(inv.named, inv.code, inv.data)
	}
	_ = walk(unhashed, func(path, _ string, info fs.FileInfo) error { // Describe has walked them
		if info.ModTime().After(since) {
			why = path + " was written after its first match began"
		}
		return nil
	})
	return why
}

// argsDigest spells a path from the working folder or from home, so that two machines agree.
func argsDigest(dir string, argv []string) string {
	home, _ := os.UserHomeDir()
	spelled := slices.Clone(argv)
	for i, word := range argv {
		if rest, ok := strings.CutPrefix(word, dir+string(filepath.Separator)); ok && dir != "" {
			word = "./" + rest
		} else if rest, ok := strings.CutPrefix(word, home+string(filepath.Separator)); ok && home != "" {
			word = "~/" + rest
		}
		if spelled[i] = word; i > 0 {
			spelled[i] = strings.TrimPrefix(word, "./")
		}
	}
	return record.Digest(fmt.Appendf(nil, "%q", spelled))[:16]
}

func contentsDigest(dir string, argv []string) (string, error) {
	inv := takeInventory(dir, argv)
	var listing []byte
	err := walk(slices.Concat(inv.named, inv.code), func(path, name string, info fs.FileInfo) error {
		digest, err := fileDigest(path, info)
		listing = fmt.Appendf(listing, "%q %x\n", name, digest)
		return err
	})
	if err != nil {
		return "", record.BadInput("cannot tell this agent from others by its files: %w; name it with --agent-version", err)
	}
	return record.Digest(listing)[:16], nil
}

// walk visits each file in roots, through links, with a name that starts at its root.
func walk(roots []string, visit func(path, name string, info fs.FileInfo) error) error {
	var queue [][2]string
	for _, root := range roots {
		queue = append(queue, [2]string{root, ""})
	}
	for i := 0; i < len(queue); i++ {
		path, name := queue[i][0], queue[i][1]
		switch info, err := os.Stat(path); {
		case len(queue) > maxProgramFiles:
			return fmt.Errorf("its command names more than %d", maxProgramFiles)
		case err != nil: // a link that leads nowhere
		case info.Mode().IsRegular():
			if err := visit(path, name, info); err != nil {
				return err
			}
		case info.IsDir() && (name == "" || !exists(store.Path(path))):
			entries, err := os.ReadDir(path)
			if err != nil {
				return err
			}
			for _, entry := range entries {
				if entry.Name()[0] != '.' && entry.Name() != "__pycache__" {
					queue = append(queue, [2]string{filepath.Join(path, entry.Name()), name + "/" + entry.Name()})
				}
			}
		}
	}
	return nil
}

// digests keeps those of large files, since each trial checks its agent and a checkpoint may have gigabytes.
var digests sync.Map

func fileDigest(path string, info fs.FileInfo) ([]byte, error) {
	key := fmt.Sprint(path, info.Size(), info.ModTime())
	if digest, ok := digests.Load(key); ok {
		return digest.([]byte), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err = io.Copy(sum, file); err == nil && info.Size() > maxProgramSource {
		digests.Store(key, sum.Sum(nil))
	}
	return sum.Sum(nil), err
}
