package train

import (
	"math/big"
	"testing"

	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func TestNoTrainingSeedIsOneOfTheTestSuites(t *testing.T) {
	hard, ok := scenario.Builtin("crowd-japan")
	set, err := position.Load(position.Builtin, "")
	if !ok || err != nil {
		t.Fatal(ok, err)
	}
	seeds := suite.Seeds(hard.Seed, 50)
	for _, p := range set.Positions {
		seeds = append(seeds, p.Scenario.Seed)
	}
	for _, seed := range seeds {
		if !IsTest(seed) {
			t.Errorf("%s would be served", seed)
		}
	}
	seen := map[string]bool{}
	for n := range int64(2000) {
		seed := trainingSeed(big.NewInt(n-1000), 0)
		if err := hard.WithSeed(seed).Validate(); err != nil || IsTest(seed) || seen[seed] {
			t.Fatalf("%d gives %s: %v", n-1000, seed, err)
		}
		seen[seed] = true
	}
	if seed := trainingSeed(big.NewInt(1), 0); seed != "TRHYLgsI" {
		t.Errorf("1 now stands for %s, so that trainers' episodes have changed", seed)
	}
}
