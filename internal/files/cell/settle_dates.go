package cell

import (
	"cmp"
	"fmt"
)

func (s *Survey) settleDates(c *Column, around neighbours) error {
	c.Type, c.dayOnly = Dates, s.rules.DropMidnight && !s.timed
	likely, others := s.likelyOrders(), cmp.Or(around.proven, around.usual)
	if s.orders&(DMY|MDY) == DMY|MDY && around.proven&s.orders&^likely != 0 {
		likely |= around.proven & s.orders // what another column proves outweighs punctuation
	}
	switch {
	case s.rules.Order != 0:
		c.order = s.rules.Order
	case s.clash.seen():
		return fmt.Errorf("column %s mixes orders of day and month: %s, but %s; correct one, or keep them as written with %s",
			s.Name, s.cite(s.narrowed), s.cite(s.clash), s.Flag("text"))
	case !s.twoDays[anyOrder].seen():
		c.order, c.Provisional = YMD, s.unusual != 0 || s.orders != anyOrder
		c.fixedOnly = !c.Provisional
	case !s.twoDays[likely].seen():
		c.order, c.Provisional = likely.first(), s.orders != s.orders.first()
		c.note("has dates in the order %s", c.order)
	case others == others.first() && others&likely != 0:
		c.order, c.Provisional = others, true
		c.note("follows the other columns in reading dates in the order %s; --dates overrides that", c.order)
	default:
		return fmt.Errorf("column %s: the date %s is ambiguous, and no other value tells day from month; pass --dates %s, or keep it as written with %s",
			s.Name, s.cite(s.twoDays[likely]), likely, s.Flag("text"))
	}
	if s.shortYear {
		c.note("has two-digit years, read as 1969 to 2068")
	}
	return nil
}
