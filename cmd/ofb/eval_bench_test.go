package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/internal/bench"
	mt "github.com/ofb-project/ofb/internal/model/modeltest"
)

// playSixteen evaluates a mock model on sixteen seeds of japan, or of
// OFB_BENCH_SCENARIO, and returns the report and the seconds that it took.
func playSixteen(b *testing.B, jobs string, delay time.Duration) (report gjson.Result, seconds float64, err error) {
	server := mt.New(b, func(r mt.Request) mt.Reply {
		reply := fickle(r)
		reply.Delay = delay
		return reply
	})
	var out, log bytes.Buffer
	args := []string{
		"eval", cmp.Or(os.Getenv("OFB_BENCH_SCENARIO"), "japan"), "--seeds", "15", "--jobs", jobs,
		"--model", mt.ModelName, "--base-url", server.URL(), "--data", b.TempDir(), "--json",
	}
	began := time.Now()
	if code := execute(system{args: args, environ: os.Environ(), stdin: strings.NewReader(""), stdout: &out, stderr: &log}); code != exitOK {
		err = fmt.Errorf("exit code %d\n%s", code, &log)
	}
	return gjson.Parse(out.String()), time.Since(began).Seconds(), err
}

func needGame(b *testing.B) {
	if os.Getenv("OFB_GAME") == "" {
		b.Skip("set OFB_GAME to the real client")
	}
}

// BenchmarkSixteenMatchesSpeed plays them at once against a model that takes a
// second a call. For comparison it plays them one after another with no delay,
// and adds a second for each call.
func BenchmarkSixteenMatchesSpeed(b *testing.B) {
	needGame(b)
	for b.Loop() {
		together, parallel, err := playSixteen(b, "16", time.Second)
		alone, serial, aloneErr := playSixteen(b, "1", 0)
		if err := errors.Join(err, aloneErr); err != nil {
			b.Fatal(err)
		}
		const hashes = "conditions.0.matches.#.result.final_hash"
		if got, want := together.Get(hashes), alone.Get(hashes); len(got.Array()) != 16 || got.Raw != want.Raw {
			b.Fatalf("the matches end on %v together, and on %v alone", got, want)
		}
		serial += alone.Get("total.model_calls").Num
		b.ReportMetric(parallel, "s-together")
		b.ReportMetric(serial, "s-serial")
		b.ReportMetric(serial/parallel, "speedup")
	}
}

func BenchmarkSixteenMatchesMemory(b *testing.B) {
	needGame(b)
	for b.Loop() {
		megabytes, err := bench.PeakMemory(func() error {
			_, _, err := playSixteen(b, "16", time.Second)
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(megabytes)/16, "MB/match")
	}
}
