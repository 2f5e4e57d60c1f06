package host

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const (
	// gridSide is the most cells on the longer side of the grid on which spawns are compared.
	gridSide = 96
	// spreadTries is how often a spawn is moved to see whether that is fairer.
	spreadTries = 1000
	// farthestOf is how many places are drawn for a spawn's first.
	farthestOf = 40
	// inland is the land that a spawn has on every side, in tiles, if the map has such places.
	inland = 8
	// nationGap keeps a spawn off a nation, which starts up to 25 tiles across and down from its place on the map.
	nationGap = 60
)

// grid is a map in coarse cells, with a rim of water.
type grid struct {
	cell, width int
	land        []bool
}

func (m *Map) grid() grid {
	g := grid{cell: (max(m.Width, m.Height) + gridSide - 1) / gridSide}
	g.width = m.Width/g.cell + 3
	g.land = make([]bool, g.width*(m.Height/g.cell+3))
	for i := range g.land {
		p := g.point(i)
		g.land[i] = m.isLand(p.X, p.Y)
	}
	return g
}

func (g grid) point(cell int) scenario.Point {
	return scenario.Point{X: (cell%g.width-1)*g.cell + g.cell/2, Y: (cell/g.width-1)*g.cell + g.cell/2}
}

// rooms counts the cells that each spawn can walk to before any other.
func (g grid) rooms(spawns []scenario.Point) []int {
	rooms, owner := make([]int, len(spawns)), make([]int16, len(g.land))
	queue := make([]int, 0, len(g.land))
	for i, p := range spawns {
		at := (p.Y/g.cell+1)*g.width + p.X/g.cell + 1
		owner[at], queue = int16(i+1), append(queue, at)
	}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		rooms[owner[at]-1]++
		for _, next := range [...]int{at - g.width, at - 1, at + 1, at + g.width} {
			if g.land[next] && owner[next] == 0 {
				owner[next], queue = owner[at], append(queue, next)
			}
		}
	}
	return rooms
}

// fairness grows as the spawns get equal room, more of it, and lie farther apart. It adds no floats, so all machines round alike.
func (g grid) fairness(spawns []scenario.Point) float64 {
	apart := math.MaxInt32
	for i, a := range spawns {
		apart = min(apart, distance(a, spawns[:i]))
	}
	rooms := g.rooms(spawns)
	least := float64(slices.Min(rooms))
	even := least / float64(slices.Max(rooms))
	return even * even * even * even * least * float64(apart)
}

// distance is the Manhattan distance to the nearest of some points.
func distance(a scenario.Point, others []scenario.Point) int {
	least := math.MaxInt32
	for _, b := range others {
		least = min(least, max(a.X-b.X, b.X-a.X)+max(a.Y-b.Y, b.Y-a.Y))
	}
	return least
}

// places returns a function that draws, by a seed, from the inland places of a map that is to have n spawns.
func (m *Map) places(g grid, seed string, n int) func() scenario.Point {
	var places []scenario.Point
	for room := inland; len(places) < 10*n && room >= 0; room -= 2 {
		places = places[:0]
		for cell, land := range g.land {
			if p := g.point(cell); land && m.allLand(p, room) {
				places = append(places, p)
			}
		}
	}
	places = append(places, m.chooseSpawn(seed)) // a map of specks may have no other
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(seed))
	draw := rand.NewPCG(hash.Sum64(), 0)
	return func() scenario.Point { return places[int(draw.Uint64()>>33)%len(places)] }
}

// SpawnAmong chooses a place from which the land that can be walked to before any nation is room times theirs
// on average: the first drawn that is within a tenth of that, or else the nearest to it.
func (m *Map) SpawnAmong(seed string, nations []scenario.Point, room float64) (best scenario.Point) {
	g := m.grid()
	nations = slices.DeleteFunc(slices.Clone(nations), func(p scenario.Point) bool { return p.X < 0 || p.X >= m.Width || p.Y < 0 || p.Y >= m.Height })
	draw, closest := m.places(g, seed, 1), -1.0
	for try := 0; try < spreadTries && closest < 0.9; try++ {
		p, theirs := draw(), 0
		rooms := g.rooms(append(nations, p))
		for _, cells := range rooms[:len(nations)] {
			theirs += cells
		}
		mine, due := float64(rooms[len(nations)]*max(1, len(nations))), room*float64(max(1, theirs))
		if near := min(mine, due) / max(mine, due); near > closest && (distance(p, nations) >= nationGap || try == spreadTries-1) {
			best, closest = p, near
		}
	}
	return best
}

// spread completes the given spawns to n, far apart and with as equal a room as it finds.
func (m *Map) spread(seed string, given []scenario.Point, n int) []scenario.Point {
	g := m.grid()
	draw := m.places(g, seed, n)
	best := slices.Clone(given)
	for len(best) < n {
		next := draw()
		for range farthestOf {
			if other := draw(); distance(other, best) > distance(next, best) {
				next = other
			}
		}
		best = append(best, next)
	}
	fairest := g.fairness(best)
	for try := range spreadTries {
		tried := slices.Clone(best)
		tried[len(given)+try%(n-len(given))] = draw()
		if fairness := g.fairness(tried); fairness > fairest {
			best, fairest = tried, fairness
		}
	}
	return best
}
