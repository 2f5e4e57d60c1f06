// Package prices knows what hosted models cost, from a dated copy of a public list.
package prices

import (
	_ "embed"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ofb-project/ofb/record"
)

//go:embed prices.csv
var list string

// Source names the list, and the day on which it was copied.
func Source() string {
	first, _, _ := strings.Cut(list, "\n")
	return strings.TrimSpace(strings.TrimPrefix(first, "#"))
}

// Rate is prices with the conditions under which they hold.
type Rate struct {
	record.Prices
	// From is a day, such as 2027-01-01, and Hours a span of each day, such as 01:00-04:00. Both are in UTC, and may be empty.
	From, Hours string
	// Above is the number of prompt tokens that a request must pass.
	Above int
}

// Schedule is a model's rates. Of those that hold, the last counts, and the first always holds.
type Schedule []Rate

// At returns the prices of a request with so many prompt tokens.
func (s Schedule) At(now time.Time, promptTokens int) record.Prices {
	day, clock := now.UTC().Format(time.DateOnly), now.UTC().Format("15:04")
	for _, rate := range slices.Backward(s) {
		start, end, _ := strings.Cut(rate.Hours, "-")
		inHours := start <= clock && clock < end || end <= start && (start <= clock || clock < end)
		if rate.From <= day && inHours && (rate.Above == 0 || promptTokens > rate.Above) {
			return rate.Prices
		}
	}
	return s[0].Prices
}

// Most is the most that u can cost at any hour, however its prompt is cached.
func (s Schedule) Most(now time.Time, u record.Usage) (usd float64) {
	written := u
	written.CacheWriteTokens = u.PromptTokens
	tomorrow := now.UTC().AddDate(0, 0, 1).Format(time.DateOnly)
	for _, rate := range s {
		if rate.From <= tomorrow && u.PromptTokens >= rate.Above {
			if usd = max(usd, rate.Cost(u)); rate.CacheWrite != nil {
				usd = max(usd, rate.Cost(written))
			}
		}
	}
	return usd
}

// snapshot matches the end of a name that only says which build of a model is meant.
var snapshot = regexp.MustCompile(`-(latest|preview|\d{8}|\d{4}-\d\d-\d\d|\d\d-\d\d(\d\d)?|00\d)$`)

// Find returns the prices of a model at a host, or nil.
func Find(host, name string) Schedule {
	reader := csv.NewReader(strings.NewReader(list))
	reader.Comment = '#'
	rows, _ := reader.ReadAll() // a test reads every row
	name = strings.TrimPrefix(strings.ToLower(name), "models/")
	for {
		var found Schedule
		for _, row := range rows {
			if strings.HasSuffix("."+host, "."+row[0]) && slices.Contains(strings.Fields(row[1]), name) {
				found = append(found, rateOf(row))
			}
		}
		shorter := snapshot.ReplaceAllString(name, "")
		if found != nil || shorter == name {
			return found
		}
		name = shorter
	}
}

func rateOf(row []string) Rate {
	number := func(column int) *float64 {
		if n, err := strconv.ParseFloat(row[column], 64); err == nil {
			return &n
		}
		return nil
	}
	return Rate{record.Prices{Input: *number(5), Output: *number(6), Cached: number(7), CacheWrite: number(8)}, row[2], row[3], int(*number(4))}
}
