package openfront_test

import (
	"testing"
	"time"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// BenchmarkRestore goes back by 1,800 ticks to decision 30, as a review does. It counts in the bare engine's ticks of that stretch.
func BenchmarkRestore(b *testing.B) {
	for _, m := range []struct {
		name, size    string
		nations, bots int
	}{{"Japan", "Compact", 3, 0}, {"Europe", "Compact", 10, 20}, {"World", "Compact", 12, 100}, {"Japan", "Normal", 3, 0}} {
		b.Run(m.name+"-"+m.size, func(b *testing.B) {
			s := scenario.Defaults()
			s.Map, s.Size, s.Nations, s.Bots, s.Difficulty = m.name, m.size, m.nations, m.bots, "Easy"
			session := open(b, gametest.Spec(gametest.Real(b), s)).(tasks.Rewinder)
			play(b, session, expert.New(0), func(step record.Step) bool { return step.Index < 19 })
			match, began := openfront.MatchOf(session), time.Now()
			checkpoint, err := session.Save(b.Context())
			check(b, err)
			saving, from := time.Since(began), match.State.Tick
			var turns []engine.Turn
			began = time.Now()
			play(b, session, expert.New(0), func(step record.Step) bool {
				turns = append(turns, match.State.Journal.Turns...)
				return step.Index < 17
			})
			playing, until := time.Since(began), match.State.Tick
			check(b, checkpoint.Restore(b.Context()))
			var racing time.Duration
			for b.Loop() {
				b.StopTimer()
				took, err := match.Client.Actor.Race(b.Context(), turns, until)
				check(b, err)
				racing += took
				b.StartTimer()
				check(b, checkpoint.Restore(b.Context()))
			}
			tick := racing.Seconds() / float64(b.N*(until-from))
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/tick, "ticks/restore")
			b.ReportMetric(saving.Seconds()/tick, "ticks/save")
			b.ReportMetric(playing.Seconds()/tick/float64(until-from), "play/bare")
			b.ReportMetric(1000*tick, "ms/tick")
		})
	}
}
