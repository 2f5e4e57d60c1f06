package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/ofb-project/ofb/record"
)

func read(data []byte) (name string, runs int, err error) {
	err = Read(bytes.NewReader(data),
		func(plan record.Evaluation) error { name = plan.Name; return nil },
		func(json.RawMessage) error { runs++; return nil })
	return name, runs, err
}

func TestABundleReadsBackHoweverLaidOutButNeverCutShort(t *testing.T) {
	var file bytes.Buffer
	if err := Write(&file, record.Evaluation{Name: "e"}, func(yield func(record.Export, error) bool) {
		_ = yield(record.Export{Version: 1}, nil) && yield(record.Export{Version: 2}, nil)
	}); err != nil {
		t.Fatal(err)
	}
	var tree any
	if err := json.Unmarshal(file.Bytes(), &tree); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.MarshalIndent(tree, "", "  ")
	for _, data := range [][]byte{file.Bytes(), sorted} {
		if name, runs, err := read(data); name != "e" || runs != 2 || err != nil || !Begins(data[:64]) {
			t.Errorf("read %q with %d runs: %v", name, runs, err)
		}
	}
	for n := range file.Len() - 1 {
		if _, _, err := read(file.Bytes()[:n]); !errors.Is(err, record.ErrInput) {
			t.Fatalf("the first %d bytes pass for a bundle: %v", n, err)
		}
	}
	if Begins([]byte(`{"format":"ofb-run"`)) {
		t.Error("a run's export passes for a bundle")
	}
}
