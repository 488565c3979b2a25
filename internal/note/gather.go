package note

// Gather joins hints of one kind and topic where there are many, so that they do
// not push out the others. The first stays whole, and names the other columns.
func Gather(hints []Hint) []Hint {
	type group struct {
		kind  Kind
		topic string
	}
	columns := map[group][]string{}
	for _, h := range hints {
		g := group{h.Kind, h.Topic}
		columns[g] = append(columns[g], h.Column)
	}
	var gathered []Hint
	for _, h := range hints {
		g := group{h.Kind, h.Topic}
		alike, open := columns[g]
		switch {
		case !open:
		case h.Topic == "" || len(alike) <= mostApart(h.Kind):
			gathered = append(gathered, h)
		default:
			h.Likewise = alike[1:]
			gathered = append(gathered, h)
			delete(columns, g)
		}
	}
	return gathered
}

// mostApart is how many hints on one topic stay apart. One that may change a result keeps its own evidence for longer.
func mostApart(kind Kind) int {
	if kind == Remark {
		return 2
	}
	return 3
}

func likewise(columns []string) string {
	if len(columns) == 0 {
		return ""
	}
	return " (likewise " + List(columns) + ")"
}
