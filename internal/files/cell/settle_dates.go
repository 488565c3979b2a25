package cell

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/note"
)

func (s *Survey) settleDates(c *Column, around neighbours) error {
	c.Type, c.dayOnly = Dates, s.rules.DropMidnight && !s.timed
	if err := s.settleOrder(c, around); err != nil {
		return err
	}
	if s.shortYear {
		c.remark("short years", "has two-digit years, read as 1969 to 2068")
	}
	return s.settleLanguage(c, around)
}

func (s *Survey) settleOrder(c *Column, around neighbours) error {
	likely, others := s.likelyOrders(), cmp.Or(around.proven, around.usual)
	if s.orders&(DMY|MDY) == DMY|MDY {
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
		c.remark("order "+c.order.String(), "has dates in the order "+c.order.String())
	case others == others.first() && others&likely != 0:
		c.order, c.Provisional = others, true
		c.guess("follows the other columns in reading dates in the order "+c.order.String(), note.OptDates)
	default:
		cause := fmt.Errorf("column %s: the date %s is ambiguous, and no other value tells day from month", s.Name, s.cite(s.twoDays[likely]))
		return note.Refuse(cause, "pass {}, or keep it as written with {}", note.OptDates.To(likely.String()), s.As("text"))
	}
	return nil
}

// settleLanguage settles names such as lis, which is November in Polish and October in Croatian, by the other names in the file.
func (s *Survey) settleLanguage(c *Column, around neighbours) error {
	c.languages = cmp.Or(s.languages&around.languages, s.languages, anyLanguage)
	for _, w := range s.twoMonths {
		d, _ := parseDate(w.text, c.languages)
		if !d.twoMonths {
			continue
		}
		var choices []note.Setting
		for _, m := range meaningsOf(d.foreign) {
			if known := m.languages & c.languages; known != 0 {
				choices = append(choices, note.OptLanguage.To(known.code()))
			}
		}
		cause := fmt.Errorf("column %s: the month of %s depends on its language, and no other value tells which", s.Name, s.cite(w))
		return note.Refuse(cause, "pass {}"+strings.Repeat(" or {}", len(choices)-1), choices...)
	}
	return nil
}
