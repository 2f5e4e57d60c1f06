// Package bundle writes and reads an evaluation as one JSON file: its plan,
// then the export of every run. Both go run by run, since screenshots can make
// the whole larger than memory.
package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/ofb-project/ofb/record"
)

// The name and version of the format.
const (
	Format  = "ofb-eval"
	Version = 1
)

// Write writes plan and runs, a run to a line.
func Write(w io.Writer, plan record.Evaluation, runs iter.Seq2[record.Export, error]) error {
	if err := write(w, fmt.Sprintf(`{"format":%q,"version":%d,"evaluation":`, Format, Version), plan); err != nil {
		return err
	}
	if _, err := io.WriteString(w, `,"runs":[`); err != nil {
		return err
	}
	separator := "\n"
	for export, err := range runs {
		if err == nil {
			err = write(w, separator, export)
		}
		if err != nil {
			return err
		}
		separator = ",\n"
	}
	_, err := io.WriteString(w, "\n]}\n")
	return err
}

func write(w io.Writer, prefix string, v any) error {
	data, err := json.Marshal(v)
	if err == nil {
		_, err = io.WriteString(w, prefix+string(data))
	}
	return err
}

// Begins reports whether start, the first bytes of a file, are those of a bundle, however it has been laid out since.
func Begins(start []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(start))
	var tokens [3]json.Token
	for i := range tokens {
		tokens[i], _ = decoder.Token() // what is not JSON matches nothing below
	}
	return tokens[0] == json.Delim('{') && (tokens[1] == "format" && tokens[2] == Format || tokens[1] == "evaluation" && tokens[2] == json.Delim('{'))
}

// Read calls plan with the bundle's plan, and then run with the JSON of each run's export.
func Read(r io.Reader, plan func(record.Evaluation) error, run func(json.RawMessage) error) error {
	decoder := json.NewDecoder(r)
	if err := expect(decoder, '{'); err != nil {
		return err
	}
	hasRuns := false
	for decoder.More() {
		key, err := decoder.Token()
		switch {
		case err != nil:
			err = damaged(err)
		case key == "version":
			err = next(decoder, checkVersion)
		case key == "evaluation":
			err = next(decoder, plan)
		case key == "runs":
			hasRuns, err = true, each(decoder, run)
		default:
			err = next(decoder, func(json.RawMessage) error { return nil })
		}
		if err != nil {
			return err
		}
	}
	if err := expect(decoder, '}'); err != nil {
		return err
	}
	switch _, err := decoder.Token(); { // this also reaches a gzip file's checksum
	case !hasRuns:
		return damaged(errors.New("it has no runs"))
	case err == nil:
		return damaged(errors.New("more follows its end"))
	case !errors.Is(err, io.EOF):
		return damaged(err)
	}
	return nil
}

func checkVersion(version int) error {
	if version != Version {
		return record.BadInput("the bundle has version %d, and this ofb reads version %d", version, Version)
	}
	return nil
}

func each(decoder *json.Decoder, use func(json.RawMessage) error) error {
	if err := expect(decoder, '['); err != nil {
		return err
	}
	for decoder.More() {
		if err := next(decoder, use); err != nil {
			return err
		}
	}
	return expect(decoder, ']')
}

func next[T any](decoder *json.Decoder, use func(T) error) error {
	var v T
	if err := decoder.Decode(&v); err != nil {
		return damaged(err)
	}
	return use(v)
}

func expect(decoder *json.Decoder, want json.Delim) error {
	token, err := decoder.Token()
	if err == nil && token != want {
		err = fmt.Errorf("expected %v", want)
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	return record.BadInput("the bundle is damaged or cut short: %w", err)
}
