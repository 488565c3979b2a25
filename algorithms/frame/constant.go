package frame

import (
	"fmt"
	"strings"
)

// DescribeConstant completes "it is …" for a column with one known value. With
// NULLs beside it, that is often a flag whose other value was left empty.
func DescribeConstant(c Column) string {
	known := Known(c.Values)
	if len(known) == len(c.Values) || len(known) == 0 {
		return "constant"
	}
	other := "0"
	if c.Categorical {
		other = "'none'"
	} else if known[0] == 0 {
		other = "1"
	}
	return fmt.Sprintf(`constant apart from its NULLs (%d of %d rows); if NULL is its other value, select coalesce("%s", %s)`,
		len(c.Values)-len(known), len(c.Values), strings.ReplaceAll(c.Name, `"`, `""`), other)
}
