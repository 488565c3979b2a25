package psp

// Bases names what the equations estimate from: size, planned time or both.
func (p *Personal) Bases() []string {
	var known []string
	for q, name := range []string{"size", "planned time"} {
		if p.Equations[q].Rows > 0 {
			known = append(known, name)
		}
	}
	return known
}

// TypicalShares returns each phase's share of a typical project's time, in the order of Phases.
func (p *Personal) TypicalShares() []float64 {
	sum := 0.0
	for _, root := range p.Shares {
		sum += root * root
	}
	shares := make([]float64, len(p.Shares))
	for phase, root := range p.Shares {
		shares[phase] = root * root / sum
	}
	return shares
}
