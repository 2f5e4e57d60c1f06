package scenario

// The names of the rule sets.
const (
	// Published is frozen: it gives the published runs' menus exactly.
	Published = "published"
	Full      = "full"
)

// Rules are the settings in which the rule sets differ. Any change to what a
// set offers or refuses needs a new Version, since runs under different
// versions are never pooled.
type Rules struct {
	Version string

	// MaxEntries caps the menu. MaxRivals caps the rivals shown, unless it is 0.
	MaxEntries, MaxRivals int
	// ShortIDs names players p1, p2 and so on, which cost fewer tokens than the engine's IDs.
	ShortIDs bool
	// SortByID orders each category as text, which puts 100 before 25.
	SortByID bool
	// LandShares and BoatShares are the percentages of a slot's budget on offer.
	LandShares, BoatShares []int
	// TokenAttack is the share of own troops under which incoming attacks are no emergency.
	TokenAttack float64
	// DefendOnly has an emergency withhold expansion and offence, whatever the scenario says.
	DefendOnly bool
	// CapCounters keeps a counter at or under the incoming force.
	CapCounters bool
	// Build anchors are taken at these quantiles of the agent's tiles, border and shore.
	LandAnchors, BorderAnchors, ShoreAnchors []float64

	// AnyShore sends boats to empty land and bordering rivals too, and offers several landing sites.
	AnyShore bool
	// Aimed puts Defense Posts at a front, other structures there or in the rear, and nukes on a target of value.
	Aimed bool
	// AllOrders adds answering a request, lifting an embargo, recalling a boat
	// and moving a warship, and lets the second slot spend gold.
	AllOrders bool
	// Explain makes the observation what a player sees: no less, and no more.
	Explain bool
	// OneTarget refuses offence against two players in one decision.
	OneTarget bool
	// CheckPairs refuses pairs that the engine would not carry out in full.
	CheckPairs bool
	// WithFallout takes shares of all the land, although the game's rule for a win leaves out fallout.
	WithFallout bool
	// CountOnce credits each tile to one attack, and not to all that were under way.
	CountOnce bool
}

// RuleSet returns the settings behind s.Rules.
func (s Scenario) RuleSet() Rules {
	if s.Rules == Published {
		return Rules{
			Version: "published-1", MaxEntries: 64, SortByID: true,
			LandShares: []int{25, 50, 75, 100}, BoatShares: []int{25, 50, 75, 100},
			LandAnchors: []float64{0, 0.25, 0.5, 0.75, 1}, BorderAnchors: []float64{0, 0.33, 0.66, 1},
			DefendOnly: true, CapCounters: true, OneTarget: true, WithFallout: true,
		}
	}
	return Rules{
		Version: "full-2", MaxEntries: 64, MaxRivals: 6, ShortIDs: true,
		LandShares: []int{25, 50, 100}, BoatShares: []int{25, 100},
		LandAnchors:  []float64{0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95},
		ShoreAnchors: []float64{0, 0.2, 0.4, 0.6, 0.8, 1},
		TokenAttack:  0.1, AnyShore: true, Aimed: true, AllOrders: true, Explain: true, CheckPairs: true, CountOnce: true,
	}
}

// Under returns s under a rule set, with the gates that the set has by default.
func (s Scenario) Under(rules string) Scenario {
	s.Rules, s.Troops.MinCapacity, s.Troops.WeakerOnly, s.Troops.MinForce = rules, 0, false, 0
	if rules == Published {
		s.Troops.MinCapacity, s.Troops.WeakerOnly, s.Troops.MinForce = 0.55, true, 0.2
	}
	return s
}
