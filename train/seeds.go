package train

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"strings"
	"sync"

	"github.com/ofb-project/ofb/eval/suite"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const (
	testPrefix     = "TEST"
	trainingPrefix = "TR"
	seedLength     = 8
	// freshTestSeeds is how many of the fresh seeds that follow from a test scenario's own are known as such.
	freshTestSeeds = 1000
)

// IsTest reports whether the suites `hard` and `positions` may play a seed.
func IsTest(seed string) bool { return strings.HasPrefix(seed, testPrefix) || testSeeds()[seed] }

// testSeeds has those that do not begin as such: the fresh seeds of hard's scenarios, and those of the built-in positions.
var testSeeds = sync.OnceValue(func() map[string]bool {
	seeds := map[string]bool{}
	for _, s := range scenario.Builtins() {
		if strings.HasPrefix(s.Seed, testPrefix) {
			for _, seed := range suite.Seeds(s.Seed, freshTestSeeds) {
				seeds[seed] = true
			}
		}
	}
	set, _ := position.Load(position.Builtin, "") // a test reads it
	for _, p := range set.Positions {
		seeds[p.Scenario.Seed] = true
	}
	return seeds
})

// trainingSeed is the game's ID for one draw of a whole number. It is hashed, since the engine
// folds an ID into 32 bits in a way that would give many neighbouring IDs the same match.
func trainingSeed(number *big.Int, draw int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "train/%s/%d", number, draw))
	digits := new(big.Int).SetBytes(sum[:]).Text(62)
	return trainingPrefix + digits[len(digits)-seedLength+len(trainingPrefix):]
}
