package external

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/internal/textfile"
)

// inventory is what ofb can see of a program without running it.
type inventory struct {
	// named are the program, and the files and folders in its arguments.
	named []string
	// code is the source that these import, and data the other files that they mention.
	code, data []string
	// opaque is set if the command does not show where its code is.
	opaque bool

	// folders are searched for the words that the files hold. imported words may lack their file's ending.
	folders         []string
	words, imported map[string]bool
}

var (
	// An interpreter on PATH is no part of the agent, so that two machines agree.
	interpreter = regexp.MustCompile(`(?i)^(python|pypy|py|uv|node|deno|bun|ruby|perl|php|lua|julia|rscript|java|(ba|da|z)?sh)[\d.]*(\.exe)?$`)
	inlineCode  = regexp.MustCompile(`^-[a-z]?[ce]$`)
	sourceFile  = regexp.MustCompile(`(?i)\.(py|[cm]?[jt]s|rb|p[lm]|php|lua|jl|r|java|jar|(ba|z)?sh|so|dylib|dll|wasm)$`)
	logFile     = regexp.MustCompile(`(?i)\blogs?\b|\.jsonl$`)
	importLine  = regexp.MustCompile(`(?:\b(?:import|import_module|from|require|require_relative|use|using|include)\b|\s-m\s)(?:[^\n(]*\([^)]*\)|.*)`)
	fileWord    = regexp.MustCompile(`[\pL\pN_-]+(?:\.[\pL\pN_-]+)*`)
	pathWord    = regexp.MustCompile(`[\pL\pN_./-]*[\pL\pN_.-]/[\pL\pN_./-]*\pL[\pL\pN_./-]*`)
)

// takeInventory follows words, not a language's rules, so it may find more than the program loads.
func takeInventory(dir string, argv []string) *inventory {
	inv := &inventory{folders: []string{dir}, words: map[string]bool{}, imported: map[string]bool{"__init__": true, "__main__": true, "index": true}}
	for _, folder := range slices.Concat(filepath.SplitList(os.Getenv("PYTHONPATH")), filepath.SplitList(os.Getenv("NODE_PATH"))) {
		add(&inv.folders, textfile.From(dir, folder))
	}
	onPath := filepath.Base(argv[0]) == argv[0]
	interpreted := onPath && interpreter.MatchString(argv[0])
	if path, err := locate(dir, argv[0]); err == nil && !interpreted {
		if add(&inv.named, path); !onPath {
			inv.read(path)
		}
	}
	for i, arg := range argv[1:] {
		if argv[i] == "-m" {
			inv.scan(dir, "import "+arg)
		}
		for _, word := range append(strings.FieldsFunc(arg, func(r rune) bool { return r == '=' || r == ',' }), arg) {
			if path := textfile.From(dir, word); word != "" && exists(path) && add(&inv.named, path) {
				inv.read(path)
			}
		}
	}
	inv.scan(dir, strings.Join(argv[1:], "\n"))
	for found := -1; found < len(inv.code)+len(inv.folders); {
		found = len(inv.code) + len(inv.folders)
		for _, folder := range inv.folders {
			inv.search(folder)
		}
	}
	// A file may have been mentioned before it was named.
	inv.code = slices.DeleteFunc(inv.code, func(path string) bool { return slices.Contains(inv.named, path) })
	inv.data = slices.DeleteFunc(inv.data, func(path string) bool { return slices.Contains(inv.named, path) })
	hasCode := len(inv.code) > 0 || slices.ContainsFunc(inv.named, sourceFile.MatchString)
	inv.opaque = onPath && (!interpreted || !hasCode || len(argv) > 1 && inlineCode.MatchString(argv[1]))
	return inv
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func add(list *[]string, path string) (added bool) {
	if path = filepath.Clean(path); slices.Contains(*list, path) {
		return false
	}
	*list = append(*list, path)
	return true
}

// read takes the words of a text file.
func (inv *inventory) read(path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxProgramSource {
		return
	}
	if text, err := os.ReadFile(path); err == nil && !slices.Contains(text, 0) {
		add(&inv.folders, filepath.Dir(path))
		inv.scan(filepath.Dir(path), string(text))
	}
}

func (inv *inventory) scan(dir, text string) {
	for _, word := range fileWord.FindAllString(text, -1) {
		inv.words[word] = true
	}
	for _, word := range fileWord.FindAllString(strings.Join(importLine.FindAllString(text, -1), " "), -1) {
		for part := range strings.SplitSeq(word, ".") {
			inv.imported[part] = true
		}
	}
	for _, path := range pathWord.FindAllString(text, -1) {
		inv.take(textfile.From(dir, path))
		if parent := filepath.Dir(path); !filepath.IsAbs(path) && exists(textfile.From(dir, parent)) {
			add(&inv.folders, textfile.From(dir, parent))
		}
	}
}

func (inv *inventory) search(folder string) {
	entries, _ := os.ReadDir(folder) // what cannot be read cannot be imported
	for _, entry := range entries {
		name := entry.Name()
		stem, _, _ := strings.Cut(name, ".")
		if inv.words[name] || inv.imported[stem] && (stem == name || sourceFile.MatchString(name)) {
			inv.take(filepath.Join(folder, name))
		}
	}
}

func (inv *inventory) take(path string) {
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.IsDir():
		add(&inv.folders, path)
	case !info.Mode().IsRegular():
	case sourceFile.MatchString(path):
		if add(&inv.code, path) {
			inv.read(path)
		}
	case !logFile.MatchString(filepath.Base(path)):
		add(&inv.data, path)
	}
}
