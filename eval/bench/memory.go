package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const gaugeEvery = 500 * time.Millisecond

// peakMemory runs work, and returns the most megabytes that this process and
// all that it started held at once. Shared pages count once. The figure is 0
// off Linux. Reading it takes time, so do not time the same work.
func peakMemory(work func() error) (megabytes int, err error) {
	done := make(chan error)
	go func() { done <- work() }()
	for {
		select {
		case err := <-done:
			return megabytes, err
		case <-time.After(gaugeEvery):
			megabytes = max(megabytes, Megabytes())
		}
	}
}

// Megabytes is what this process and all that it started hold now.
func Megabytes() int { return kilobytes(strconv.Itoa(os.Getpid())) >> 10 }

var proportional = regexp.MustCompile(`(?m)^Pss:\s+(\d+)`)

// kilobytes sums a process and its descendants. One that has just ended counts as nothing.
func kilobytes(pid string) (total int) {
	usage, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if match := proportional.FindSubmatch(usage); match != nil {
		total, _ = strconv.Atoi(string(match[1]))
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += kilobytes(child)
		}
	}
	return total
}
