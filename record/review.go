package record

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

const (
	// Continuations is how many ways a pick is played on before it may be called a mistake. The first only
	// screens: the best of many picks looks better than it is, so the gap is measured on the others.
	Continuations = 6
	// LeastMistake is the smallest loss of score that is called one.
	LeastMistake = 1.0
)

// Review is what `ofb review` found of a run's decisions, in their order. It stays in the store that made it.
type Review []Reviewed

// Reviewed is one decision, with the picks that were tried at it.
type Reviewed struct {
	Decision int `json:"decision"`
	Tick     int `json:"tick"`
	// Expert is the version of the agent that played on, Rules that of its menus, and Horizon how many decisions each pick was given.
	Expert  int    `json:"expert_version"`
	Rules   string `json:"rules"`
	Horizon int    `json:"horizon"`
	// Picks begins with the run's own.
	Picks []Valued `json:"picks"`
	Judgement
	// SpentS is the time that it has had, and AllowedS its even share of the limit at that time.
	SpentS   float64 `json:"spent_s"`
	AllowedS float64 `json:"allowed_s,omitempty"`
}

// Valued is a pick, and the scores that it led to.
type Valued struct {
	Pick []string `json:"pick"`
	// Advised marks the pick that the expert would have made.
	Advised bool `json:"advised,omitempty"`
	// Glance is the score a few decisions later. It only chooses which picks are played on.
	Glance *float64 `json:"glance,omitempty"`
	// Scores has one for each continuation that it was given. All picks share the same ones.
	Scores []float64 `json:"scores,omitempty"`
}

// Judgement is what follows from a decision's Picks.
type Judgement struct {
	// Value is the mean score after the run's own pick, and Loss how much more Best gave.
	Value float64  `json:"value"`
	Loss  float64  `json:"loss"`
	Best  []string `json:"best"`
	// Checked is set if Loss was measured on continuations that did not choose Best. Spread is then their standard deviation.
	Checked bool    `json:"checked"`
	Spread  float64 `json:"spread"`
	Mistake bool    `json:"mistake"`
}

// Gap is how much more than the run's own pick one of the others scored, and whether that is checked.
func (r Reviewed) Gap(pick int) (gap float64, checked bool) {
	own, other := r.Picks[0].Scores, r.Picks[pick].Scores
	switch n := min(len(own), len(other)); n {
	case 0:
		return 0, false
	case 1:
		return other[0] - own[0], false
	default:
		return mean(other[1:n]) - mean(own[1:n]), true
	}
}

// Judge works out the Judgement. Once any pick is checked, only those that are count, and one that proves a mistake comes first.
func (r *Reviewed) Judge() {
	own := r.Picks[0]
	j := Judgement{Value: mean(own.Scores), Best: own.Pick}
	for i := 1; i < len(r.Picks); i++ {
		_, checked := r.Gap(i)
		j.Checked = j.Checked || checked
	}
	for i, other := range r.Picks {
		gap, checked := r.Gap(i)
		spread := math.Sqrt((variance(own.Scores) + variance(other.Scores)) / 2)
		mistake := other.alwaysBeats(own) && gap > spread && gap >= LeastMistake
		if checked == j.Checked && (mistake == j.Mistake && gap > j.Loss || mistake && !j.Mistake) {
			j.Loss, j.Best, j.Spread, j.Mistake = gap, other.Pick, spread, mistake
		}
	}
	r.Judgement = j
}

// alwaysBeats reports whether a pick is ahead of another on every continuation after the first, as chance has it once in 32.
func (v Valued) alwaysBeats(other Valued) bool {
	return len(v.Scores) == Continuations && slices.EqualFunc(v.Scores[1:], other.Scores[1:], func(a, b float64) bool { return a > b })
}

// SameMethod reports whether two decisions were valued alike.
func (r Reviewed) SameMethod(other Reviewed) bool {
	return r.Expert == other.Expert && r.Rules == other.Rules && r.Horizon == other.Horizon
}

// Tried counts the other picks that were played on.
func (r Reviewed) Tried() (n int) {
	for _, p := range r.Picks[1:] {
		n += min(1, len(p.Scores))
	}
	return n
}

// ForkArgs are those of the ofb command that plays Best, and then as the first continuation did.
func (r Reviewed) ForkArgs(run Run) []string {
	args := []string{"fork", run.ID, "--at", strconv.Itoa(r.Decision), "--pick", r.Best[0], "--pick", r.Best[1]}
	if run.Seat == nil {
		return append(args, "--agent", "expert")
	}
	for seat := range run.Seat.Of {
		args = append(args, "--seat", strconv.Itoa(seat+1)+"=expert")
	}
	return args
}

// MeanLoss is over the decisions reviewed, of which there must be some.
func (r Review) MeanLoss() (loss float64) {
	for _, d := range r {
		loss += d.Loss / float64(len(r))
	}
	return loss
}

// Mistakes lists them, the costliest first.
func (r Review) Mistakes() Review {
	mistakes := slices.DeleteFunc(append(Review{}, r...), func(d Reviewed) bool { return !d.Mistake })
	slices.SortStableFunc(mistakes, func(a, b Reviewed) int { return cmp.Compare(b.Loss, a.Loss) })
	return mistakes
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(max(1, len(values)))
}

func variance(values []float64) (sum float64) {
	for _, v := range values {
		sum += (v - mean(values)) * (v - mean(values))
	}
	return sum / float64(max(1, len(values)-1))
}
