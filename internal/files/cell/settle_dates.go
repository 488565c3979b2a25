package cell

import (
	"cmp"
	"fmt"

	"github.com/reckon/reckon/internal/note"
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
		return s.refuseMixed("orders of day and month", s.narrowed, s.clash)
	case !s.twoDays[anyOrder].seen():
		c.order, c.Provisional = YMD, s.unusual != 0 || s.orders != anyOrder
		c.fixedOnly = !c.Provisional
	case !s.twoDays[likely].seen():
		c.order, c.Provisional = likely.first(), s.orders != s.orders.first()
		c.remark("has dates in the order " + c.order.String())
	case others == others.first() && others&likely != 0:
		c.order, c.Provisional = others, true
		c.guess("follows the other columns in reading dates in the order "+c.order.String(), note.OptDates)
	default:
		cause := fmt.Errorf("column %s: the date %s is ambiguous, and no other value tells day from month", s.Name, s.cite(s.twoDays[likely]))
		return note.Refuse(cause, "pass {}, or keep it as written with {}", note.OptDates.To(likely.String()), s.As("text"))
	}
	if s.shortYear {
		c.remark("has two-digit years, read as 1969 to 2068")
	}
	return nil
}
