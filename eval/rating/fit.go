package rating

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
)

// The Plackett–Luce model fills each place in turn from the seats that are left, with chances in proportion to e^strength.

// choice is one such step. A player with two seats is twice among those left.
type choice struct {
	left   []int
	weight float64
}

// model is the log-likelihood of some matches: Σ placed[i]·strength[i] − Σ weight·log Σ e^strength[left].
type model struct {
	placed  []float64
	choices []choice
}

// add takes in a match. Seats that tie count for every order among them, with equal weights: for two, a draw is half a win.
func (m *model) add(order [][]int, weight float64) {
	for place, tied := range order {
		behind := slices.Concat(order[place+1:]...)
		for _, player := range tied {
			m.placed[player] += weight
		}
		for subset := uint(1); subset < 1<<len(tied); subset++ {
			left := slices.Clone(behind)
			for i, player := range tied {
				if subset>>i&1 == 1 {
					left = append(left, player)
				}
			}
			m.choices = append(m.choices, choice{left, weight / float64(combin.Binomial(len(tied), bits.OnesCount(subset)))})
		}
	}
}

// ridge pins the common level of connected players, which the matches leave open. It moves no rating by a hundredth of a point.
const ridge = 1e-7

// slope gives the gradient of the log-likelihood, and its information matrix.
func (m *model) slope(strength []float64) (*mat.VecDense, *mat.SymDense) {
	n := len(strength)
	gradient, information, worth := slices.Clone(m.placed), make([]float64, n*n), make([]float64, n)
	for i, s := range strength {
		worth[i], gradient[i], information[i*n+i] = math.Exp(s), gradient[i]-ridge*s, ridge
	}
	for _, c := range m.choices {
		var sum float64
		for _, i := range c.left {
			sum += worth[i]
		}
		for _, i := range c.left {
			expected := c.weight * worth[i] / sum
			gradient[i] -= expected
			information[i*n+i] += expected
			for _, j := range c.left {
				information[i*n+j] -= expected * worth[j] / sum
			}
		}
	}
	return mat.NewVecDense(n, gradient), mat.NewSymDense(n, information)
}

// fit is the most likely strengths of the players in some matches.
type fit struct {
	strength []float64
	// information is factored, to give the variances that independent matches would have.
	information mat.Cholesky
	// above[i][j] says that a chain of results, draws included, puts i at or above j. With linked, a chain of matches joins them.
	above, linked relation
}

// fitOf maximises the likelihood by Newton's method, with its steps cut short far from the top.
func fitOf(players int, matches []Match) *fit {
	m := &model{placed: make([]float64, players)}
	direct := newRelation(players)
	for _, match := range matches {
		m.add(match.Order, 1)
		match.pairs(func(a, b int, drawn bool) { direct[a][b], direct[b][a] = true, direct[b][a] || drawn })
	}
	f := &fit{strength: make([]float64, players), above: direct.closure(), linked: direct.mutual().closure()}
	m.addDraws(direct, f.above)
	const maxSteps, longestStep, settled = 500, 1.0, 1e-5
	for range maxSteps {
		gradient, information := m.slope(f.strength)
		f.information.Factorize(information) // the ridge keeps it positive definite
		step := f.solve(gradient)
		length := step.Norm(math.Inf(1))
		for i := range f.strength {
			f.strength[i] += step.AtVec(i) / max(1, length/longestStep)
		}
		if length < settled {
			break
		}
	}
	return f
}

func (f *fit) solve(v *mat.VecDense) *mat.VecDense {
	var x mat.VecDense
	_ = f.information.SolveVecTo(&x, v) // it warns of the ridge's condition number, and still solves
	return &x
}

// addDraws keeps strengths finite. Where one class of players has always finished ahead of
// another, the likelihood has no top, so one draw is shared among the pairs of them that met.
func (m *model) addDraws(direct, above relation) {
	var oneSided [][2]int
	pairs := map[[2]int]float64{}
	classes := func(pair [2]int) [2]int { return [2]int{above.class(pair[0])[0], above.class(pair[1])[0]} }
	for i := range direct {
		for j := range direct {
			if pair := [2]int{i, j}; direct[i][j] && !above[j][i] {
				oneSided = append(oneSided, pair)
				pairs[classes(pair)]++
			}
		}
	}
	for _, pair := range oneSided {
		m.add([][]int{pair[:]}, 1/pairs[classes(pair)])
	}
}
