// Package archive reads and writes matches as files: ofb's exports, the
// published harness's runs, and OpenFront's own game records.
package archive

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ofb-project/ofb/internal/jsonlimit"
	"github.com/ofb-project/ofb/record"
)

const (
	// importBytes is the largest run or game record, once unzipped.
	importBytes = 1 << 30
	// importRatio is how many times larger than a gzip file its contents may be, past the first importFreeBytes.
	importRatio     = 100
	importFreeBytes = 32 << 20
)

// File is what a file holds. A bare game record has only Game, and a run of another task has none.
type File struct {
	record.Bundle
	// OtherSeats has the rest of a shared match, whose first seat is the Bundle.
	OtherSeats []record.Bundle
	Game       *Game
}

// FileOf returns the File of a match's seats.
func FileOf(seats []record.Bundle) File { return File{Bundle: seats[0], OtherSeats: seats[1:]} }

// Seats returns every run in the file.
func (f File) Seats() []record.Bundle { return append([]record.Bundle{f.Bundle}, f.OtherSeats...) }

// SeatOf returns the seat whose run has that ID, or else the first.
func (f File) SeatOf(id string) int {
	return 1 + slices.IndexFunc(f.OtherSeats, func(b record.Bundle) bool { return b.Run.ID == id })
}

// Bare reports whether the file is a game record with no run around it.
func (f File) Bare() bool { return f.Run.ID == "" }

// Read parses a file, gzipped or not. Its errors match record.ErrInput.
func Read(path string) (File, error) {
	data, err := Load(path)
	if err != nil {
		return File{}, err
	}
	file, err := Parse(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Load returns a file's text, unzipped and as UTF-8, within the limits on imports.
func Load(path string) ([]byte, error) {
	data, err := load(path)
	if err != nil {
		return nil, record.BadInput("%s: %w", path, err)
	}
	return data, nil
}

func load(path string) ([]byte, error) {
	content, err := Open(path, importBytes)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

// Start returns the first bytes of a file's text, if it has any. A pipe is not looked into, since that would drain it.
func Start(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, err := Open(path, math.MaxInt64)
	if err != nil {
		return nil
	}
	defer content.Close()
	start, _ := bufio.NewReaderSize(content, 256).Peek(256) // a shorter file gives what it has
	return start
}

// Open streams a file's text, unzipped and as UTF-8. Reading fails past most
// bytes, or past what a file of its size may hold, as text or once decoded. The caller names the path in errors.
func Open(path string, most int64) (_ *Content, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() {
		if err != nil {
			_ = file.Close()
		}
	}()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	limit := min(most, importFreeBytes+importRatio*info.Size())
	tooLarge := fmt.Errorf("it holds more than %d MB, the limit for a file of its size", limit>>20)
	if info.Size() > limit {
		return nil, tooLarge
	}
	buffered := bufio.NewReader(file)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if content, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	meter := &jsonlimit.Meter{Allowance: jsonlimit.AllowanceFactor * info.Size()}
	return &Content{file, meter.Reader(transform.NewReader(content, unicode.BOMOverride(transform.Nop))), meter, limit, tooLarge}, nil
}

// Content is the text of an open file.
type Content struct {
	io.Closer
	content  io.Reader
	meter    *jsonlimit.Meter
	left     int64
	tooLarge error
}

// Release says that what has been read is no longer held in memory.
func (c *Content) Release() { c.meter.Reset() }

func (c *Content) Read(p []byte) (int, error) {
	n, err := c.content.Read(p)
	if c.left -= int64(n); c.left < 0 {
		return 0, c.tooLarge
	}
	return n, err
}

// Parse tells the three kinds of file apart and reads one. Its errors match record.ErrInput.
func Parse(data []byte) (File, error) {
	file, err := parse(data)
	if err != nil {
		return File{}, record.BadInput("%w", err)
	}
	return file, nil
}

func parse(data []byte) (file File, err error) {
	var head struct {
		Format        string
		Version       json.RawMessage
		SchemaVersion *int
		Info          *struct{}
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return file, fmt.Errorf("not a whole JSON object: %w", err)
	}
	game := data
	switch {
	case head.Format == record.ExportFormat:
		file, game, err = fromExport(data, head.Version)
	case head.SchemaVersion != nil:
		file.Bundle, game, err = fromPublished(data)
	case head.Info == nil:
		err = errors.New("not an export of one run, a published run, or a game record with info and turns")
	}
	if err == nil && len(game) > 0 {
		file.Game, err = parseGame(game)
	}
	return file, err
}

func fromExport(data []byte, version json.RawMessage) (File, json.RawMessage, error) {
	number, _ := strconv.ParseFloat(string(version), 64)
	if number != record.ExportVersion && number != record.SharedExportVersion {
		return File{}, nil, fmt.Errorf("it is an export of version %.20s, and this ofb reads version %d, and %d for a shared match",
			cmp.Or(string(version), "none"), record.ExportVersion, record.SharedExportVersion)
	}
	var export record.Export
	switch err := json.Unmarshal(data, &export); {
	case err != nil:
		return File{}, nil, fmt.Errorf("export: %w", err)
	case export.Run.ID == "":
		return File{}, nil, errors.New("export: its run has no id")
	case (export.Run.Seat != nil) != (number == record.SharedExportVersion):
		return File{}, nil, fmt.Errorf("it is an export of version %g, and version %d is for a shared match alone", number, record.SharedExportVersion)
	}
	seats := export.Seats()
	for i := range seats {
		// Whatever the file says, it was not played here, and may name no place on this machine.
		run := &seats[i].Run
		run.Origin, run.Spec.Where = cmp.Or(run.Origin, record.FromExport), ""
	}
	return FileOf(seats), export.GameRecord, nil
}
