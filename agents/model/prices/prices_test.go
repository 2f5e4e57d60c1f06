package prices

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ofb-project/ofb/record"
)

func TestEveryListedModelHasARateThatAlwaysHolds(t *testing.T) {
	if !regexp.MustCompile(`^genai-prices [\d.]+, \d{4}-\d\d-\d\d$`).MatchString(Source()) {
		t.Errorf("the source is %q", Source())
	}
	for line := range strings.Lines(list) {
		if row := strings.Split(line, ","); line[0] != '#' {
			if s := Find("api."+row[0], strings.Fields(row[1])[0]); s == nil || s[0].From+s[0].Hours != "" || s[0].Above != 0 {
				t.Errorf("%s has the rates %+v", line, s)
			}
		}
	}
}

func TestOnlyABuildOfAModelHasItsPrice(t *testing.T) {
	for name, want := range map[string]bool{"GPT-5": true, "gpt-5-2025-08-07": true, "gpt-5-unheard-of": false, "gpt-5.99": false} {
		if got := Find("api.openai.com", name) != nil; got != want || Find("notopenai.com", name) != nil {
			t.Errorf("%s is priced: %v", name, got)
		}
	}
}

func TestRateByDayHourAndSize(t *testing.T) {
	at := func(input float64) record.Prices { return record.Prices{Input: input} }
	s := Schedule{{Prices: at(1)}, {Prices: at(2), Hours: "23:00-01:00"}, {Prices: at(3), Above: 100}, {Prices: at(4), From: "2030-01-01"}}
	for _, c := range []struct {
		when      string
		tokens    int
		now, most float64
	}{{"2027-01-01 01:00:00", 99, 1, 2}, {"2027-01-01 00:59:00", 99, 2, 2}, {"2027-01-01 12:00:00", 101, 3, 3}, {"2029-12-31 12:00:00", 1, 1, 4}, {"2030-01-01 12:00:00", 1, 4, 4}} {
		now, _ := time.Parse(time.DateTime, c.when)
		u := record.Usage{PromptTokens: c.tokens}
		if got, most := s.At(now, c.tokens).Input, s.Most(now, u); got != c.now || most != at(c.most).Cost(u) {
			t.Errorf("%+v: $%v a million, and at most $%v", c, got, most)
		}
	}
}
