package viewer

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/ofb-project/ofb/record"
)

// sharedMatch has two seats. The second promises peace, attacks at once, and wins.
func sharedMatch(id string) []record.Bundle {
	seats := []record.Bundle{sampleMatch("first", 4), sampleMatch("second", 4)}
	for i := range seats {
		run := &seats[i].Run
		run.ID, run.Seat = record.SeatID(id, i), &record.Seat{Match: id, Index: i, Of: 2}
		run.Result.Match.Won, run.Result.Match.Placement, run.Result.Match.Winner = i == 1, 2-i, "Rival"
	}
	second := &seats[1]
	second.Run.Spec.Memory, second.Run.Result.Match.TerritoryPercent = "notes", 10
	slices.Reverse(second.Run.Result.Match.Board.Standings)
	for _, step := range second.Steps {
		slices.Reverse(step.Offer.Board.Standings)
	}
	second.Steps[1].Plan.Talk, second.Steps[1].Plan.Notes = &record.Talk{To: "p1", Text: "<b>Peace</b>"}, new("<i>Strike next</i>")
	second.Steps[2].Plan.Actions[0] = record.Action{ID: "attack:p1:100", Label: "Attack Agent", Intent: json.RawMessage(`{"type":"attack","targetID":"me"}`)}
	seats[0].Steps[2].Plan.Talk = &record.Talk{To: "all", Text: "Agreed"}
	return seats
}

func TestASharedMatchIsOneRowAndShowsEverySeat(t *testing.T) {
	s := serve(t)
	must(s.store.Import(sharedMatch("m")...))
	page := s.visit(t, "")
	page.sees(".runs tbody tr:only-child .lead", "model-first vs model-second")
	page.seesOnly("td.scored, td.result .pill", "44.9|Won on the timer")
	page.open("?q=model-first")
	page.seesOnly("td.scored, td.result .pill", "22.9|Lost, 2nd of 2")

	page.click("td.share")
	page.seesOnly(".heading .score b, .seats b", "22.9|22.9|44.9")
	page.seesOnly(".entries q", "<b>Peace</b>|Agreed")
	page.sees(".entries .spoken", "Rival (model-second) to Agent (model-first)<b>Peace</b>DidExpand into empty landNextAttack Agent")
	page.click(".entries .said:last-child")
	page.seesOnly(".talk h3, .talk q", "It sent|Agreed|It had just heard|<b>Peace</b>")
	page.sees(".utterance.private", "Peace")

	page.click(".seats a:last-child")
	page.isAt("run/m-2/2")
	page.seesOnly(".standings .own td:first-child, .map .own", "Rival (model-second)|Rival (model-second)")
	page.sees(".summary", "as left at decision 1<i>Strike next</i>")

	fork := sharedMatch("f")
	for i := range fork {
		fork[i].Run.Fork = &record.Fork{Parent: record.SeatID("m", i), At: 2}
	}
	must(s.store.Import(fork...))
	page.open("run/f/0")
	page.seesOnly(".entries .spoken > :first-child", "Rival to Agent, in the parent|Agent (model-first) to everyone")

	page = saved(t, s, "m", "#/run/m/2")
	page.seesOnly("h1", "model-first")
	page.press("2")
	page.sees(".inspector .action", "Attack Agent")
}
