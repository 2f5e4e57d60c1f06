package main

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	mt "github.com/ofb-project/ofb/internal/model/modeltest"
)

// BenchmarkSixteenMatches plays sixteen seeds at once against a model that takes
// a second a call. For comparison it plays them one after another with no
// delay, and adds a second for each call. OFB_BENCH_SCENARIO replaces japan.
func BenchmarkSixteenMatches(b *testing.B) {
	if os.Getenv("OFB_GAME") == "" {
		b.Skip("set OFB_GAME to the real client")
	}
	var delay atomic.Int64
	server := mt.New(b, func(r mt.Request) mt.Reply {
		reply := fickle(r)
		reply.Delay = time.Duration(delay.Load())
		return reply
	})
	play := func(jobs string, wait time.Duration) (report string, seconds float64) {
		delay.Store(int64(wait))
		var out, log bytes.Buffer
		args := []string{
			"eval", cmp.Or(os.Getenv("OFB_BENCH_SCENARIO"), "japan"), "--seeds", "15", "--jobs", jobs,
			"--model", mt.ModelName, "--base-url", server.URL(), "--data", b.TempDir(), "--json",
		}
		began := time.Now()
		if code := execute(system{args: args, environ: os.Environ(), stdin: strings.NewReader(""), stdout: &out, stderr: &log}); code != exitOK {
			b.Fatalf("exit code %d\n%s", code, &log)
		}
		return out.String(), time.Since(began).Seconds()
	}
	hashes := func(report string) []gjson.Result {
		return gjson.Get(report, "conditions.0.matches.#.result.final_hash").Array()
	}

	for b.Loop() {
		together, parallel := play("16", time.Second)
		alone, serial := play("1", 0)
		serial += gjson.Get(alone, "total.model_calls").Num
		if got, want := hashes(together), hashes(alone); len(got) != 16 || !slices.EqualFunc(got, want, func(a, b gjson.Result) bool { return a.Raw == b.Raw }) {
			b.Fatalf("the matches end on %v together, and on %v alone", got, want)
		}
		b.ReportMetric(parallel, "s-together")
		b.ReportMetric(serial, "s-serial")
		b.ReportMetric(serial/parallel, "speedup")
	}
}
