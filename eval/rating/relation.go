package rating

// relation says something of each ordered pair of players. It holds of a player and itself.
type relation [][]bool

func newRelation(players int) relation {
	r := make(relation, players)
	for i := range r {
		r[i] = make([]bool, players)
		r[i][i] = true
	}
	return r
}

// mutual holds both ways wherever r holds one way.
func (r relation) mutual() relation {
	both := newRelation(len(r))
	for i := range r {
		for j := range r {
			both[i][j] = r[i][j] || r[j][i]
		}
	}
	return both
}

// closure holds wherever a chain of r does.
func (r relation) closure() relation {
	chain := newRelation(len(r))
	for i := range r {
		copy(chain[i], r[i])
	}
	for via := range r {
		for i := range r {
			for j := range r {
				chain[i][j] = chain[i][j] || chain[i][via] && chain[via][j]
			}
		}
	}
	return chain
}

// class lists the players with which r holds both ways, the player among them.
func (r relation) class(player int) (members []int) {
	for other := range r {
		if r[player][other] && r[other][player] {
			members = append(members, other)
		}
	}
	return members
}
