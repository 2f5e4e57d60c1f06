package host

import (
	"fmt"
	"hash/fnv"
	"math"

	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func (m *Map) isLand(x, y int) bool {
	return x >= 0 && x < m.Width && y >= 0 && y < m.Height && m.terrain[y*m.Width+x]&0x80 != 0 && m.terrain[y*m.Width+x] != m.impassable
}

// Spawns checks the spawns that a scenario gives, and chooses the others from its seed.
func (m *Map) Spawns(s scenario.Scenario) ([]scenario.Point, error) {
	given, field, seats := s.Spawns, "spawns", len(s.Names())
	if s.Spawn != nil {
		given, field = []scenario.Point{*s.Spawn}, "spawn"
	}
	for _, p := range given {
		if err := m.checkSpawn(field, p); err != nil {
			return nil, err
		}
	}
	switch {
	case len(given) > seats:
		return nil, badField(field, "there are %d for one seat", len(given))
	case len(given) == seats:
		return given, nil
	case seats == 1:
		return []scenario.Point{m.chooseSpawn(s.Seed)}, nil
	}
	return m.spread(s.Seed, given, seats), nil
}

func (m *Map) checkSpawn(field string, p scenario.Point) error {
	if m.isLand(p.X, p.Y) {
		return nil
	}
	where := "in water"
	if p.X < 0 || p.X >= m.Width || p.Y < 0 || p.Y >= m.Height {
		where = fmt.Sprintf("outside the %d×%d tiles of %s", m.Width, m.Height, m.Name)
	} else if m.terrain[p.Y*m.Width+p.X]&0x80 != 0 {
		where = "on impassable ground"
	}
	near := m.nearestLand(p)
	return badField(field, "(%d, %d) is %s; the nearest land is at (%d, %d)", p.X, p.Y, where, near.X, near.Y)
}

// chooseSpawn draws tiles until one has land all around, asking for less room the longer that takes.
func (m *Map) chooseSpawn(seed string) scenario.Point {
	const room, drawsPerRing = 12, 2000
	draw := fnv.New64a()
	for n := 0; ; n++ {
		_, _ = draw.Write([]byte(seed))
		tile := int(draw.Sum64() >> 16 % uint64(len(m.terrain)))
		p, r := scenario.Point{X: tile % m.Width, Y: tile / m.Width}, room-n/drawsPerRing
		if r < 0 {
			return m.nearestLand(p)
		}
		if m.allLand(p, r) {
			return p
		}
	}
}

func (m *Map) allLand(p scenario.Point, r int) bool {
	for y := p.Y - r; y <= p.Y+r; y++ {
		for x := p.X - r; x <= p.X+r; x++ {
			if !m.isLand(x, y) {
				return false
			}
		}
	}
	return true
}

func (m *Map) nearestLand(p scenario.Point) scenario.Point {
	var nearest scenario.Point
	least := math.Inf(1)
	for y := range m.Height {
		for x := range m.Width {
			if !m.isLand(x, y) {
				continue
			}
			if d := math.Hypot(float64(x)-float64(p.X), float64(y)-float64(p.Y)); d < least {
				nearest, least = scenario.Point{X: x, Y: y}, d
			}
		}
	}
	return nearest
}
