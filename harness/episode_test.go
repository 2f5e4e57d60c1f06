package harness_test

import (
	"errors"
	"testing"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
)

func TestAnEpisodeIsSteppedWithNoStore(t *testing.T) {
	job := newRig(t, 2, says("unused")).Job
	job.Store = nil
	episode := harness.Reset(t.Context(), job, record.Run{})
	defer episode.Stop("the test has ended")
	first, err := episode.State(t.Context())
	state := first
	for _, text := range []string{"4", "no digit", "2"} {
		if err != nil || state.Question == nil {
			t.Fatalf("before %q: %+v, %v", text, state, err)
		}
		if refused := state.Question.Refused != nil; refused != (text == "2") {
			t.Errorf("before %q the question is a retry: %v", text, refused)
		}
		state, err = episode.Step(t.Context(), state.Question, record.Attempt{Reply: record.Reply{Text: text}})
	}
	if err != nil || !state.Ended || state.Err != nil || state.Run.Result.Summary != "42" || len(state.Played) != 2 {
		t.Errorf("ended as %+v, %v", state, err)
	}
	if _, err := episode.Step(t.Context(), first.Question, record.Attempt{}); !errors.Is(err, record.ErrInput) {
		t.Errorf("an old question was answered again: %v", err)
	}
}
