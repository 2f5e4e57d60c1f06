package archive

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ofb-project/ofb/record"
)

const bare = `{"info":{"gameID":"SEED0001","config":{"gameMap":"Japan"},"players":[{"clientID":"A"}],"num_turns":5},
"turns":[{"turnNumber":0,"intents":[],"hash":9007199254740994}]}`

func zipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func read(t *testing.T, content string) (File, error) {
	path := filepath.Join(t.TempDir(), "match")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestARecordReadsHoweverItWasSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bare)
	for name, content := range map[string]string{"plain": bare, "zipped": zipped(bare), "BOM": "\ufeff" + bare, "PowerShell": utf16} {
		file, err := read(t, content)
		if err != nil || !file.Bare() || *file.Game.Turns[0].Hash != 9007199254740994 || len(file.Game.Info.Start.Players) != 1 {
			t.Errorf("%s: %+v, %v", name, file, err)
		}
	}
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	for name, c := range map[string]struct{ content, cause string }{
		"empty":         {"", "not a whole JSON object"},
		"truncated":     {bare[:60], "not a whole JSON object"},
		"truncated zip": {zipped(bare)[:60], "unexpected EOF"},
		"nested":        {`{"info":` + strings.Repeat("[", 1e6), "nested more than"},
		"bomb":          {strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 4096)[:60_000], "limit for a file of its size"},
		"billion turns": {strings.Replace(bare, `"num_turns":5`, `"num_turns":1000000000`, 1), "from 1 to 200000"},
		"stray turn":    {strings.Replace(bare, `"turnNumber":0`, `"turnNumber":5`, 1), "turn 5 is out of order"},
		"other JSON":    {`{"name":"x"}`, "not an export"},
		"newer export":  {`{"format":"ofb-run","version":3}`, "version 3"},
	} {
		if _, err := read(t, c.content); !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(bare)
	f.Add(`{"format":"ofb-run","version":1,"run":{"id":"a","setup":{"players":[{}]}},"steps":[{"plan":{},"outcome":{}}]}`)
	f.Add(`{"schemaVersion":2,"runId":"a","scenario":{"id":"japan-v5","seed":"JAPAN01A"},"decisions":[{"observation":{"landTiles":1}}],"replay":` + bare + `}`)
	f.Fuzz(func(t *testing.T, data string) {
		file, err := Parse([]byte(data))
		if err == nil {
			_, err = GameRecord(file.Bundle)
		}
		if err != nil && !errors.Is(err, record.ErrInput) {
			t.Errorf("an error of no kind: %v", err)
		}
	})
}
