package dialect

import (
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// engine is what sets one dialect of SQL apart.
type engine struct {
	name, text      func(string) string // quote an identifier and a string
	float, varchar  string
	least, greatest string
	// suffix makes a literal a float. Without it some engines compute in
	// decimals, which round or overflow.
	suffix string
	// These are conditions on the type of column @: that its text may end in .0, that it is
	// true or false, that it is a date or a timestamp, and that it is a float of 32 bits.
	fractional, boolean, dated, single string
	// asFloat is column @ as a float, and notNaN is the float @, or NULL if that is NaN.
	asFloat, notNaN  string
	longest, deepest int
}

// SQLite before 3.46 parses on a stack of 100 entries. Depth is counted in
// those, and some are left for the statement around the expression.
const (
	sqliteDepth = 85
	serverDepth = 500
)

func (d Dialect) engine() *engine {
	const longest = 16 << 20
	switch d {
	case SQLite:
		return &engine{name: sqliteName, text: sqliteText, float: "REAL", varchar: "TEXT", least: "min", greatest: "max",
			asFloat: "CAST(nullif(@, '') AS REAL)", notNaN: "@", longest: longest, deepest: sqliteDepth}
	case Postgres:
		return &engine{name: host.QuoteName, text: postgresText, float: "float8", varchar: "text", least: "least", greatest: "greatest",
			fractional: "CAST(pg_typeof(@) AS text) IN ('numeric', 'real', 'double precision')",
			boolean:    "CAST(pg_typeof(@) AS text) = 'boolean'",
			dated:      "left(CAST(pg_typeof(@) AS text), 9) IN ('date', 'timestamp')",
			// A boolean has no cast to a float, even in a branch that is not taken. Text serves every type.
			asFloat: "CAST(replace(replace(CAST(@ AS text), 'true', '1'), 'false', '0') AS float8)",
			notNaN:  "nullif(@, 'NaN')", longest: longest, deepest: serverDepth}
	case DuckDB:
		return &engine{name: host.QuoteName, text: host.QuoteText, float: "DOUBLE", varchar: "VARCHAR", least: "least", greatest: "greatest",
			suffix: "E0", fractional: "left(typeof(@), 3) IN ('DOU', 'FLO', 'DEC')", boolean: "typeof(@) = 'BOOLEAN'",
			dated: "left(typeof(@), 9) IN ('DATE', 'TIMESTAMP')", single: "typeof(@) = 'FLOAT'",
			asFloat: "CAST(@ AS DOUBLE)", notNaN: "nullif(@, 'NaN')", longest: longest, deepest: serverDepth}
	case Spark:
		return &engine{name: backticked, text: sparkText, float: "DOUBLE", varchar: "STRING", least: "least", greatest: "greatest",
			suffix: "E0", fractional: "left(typeof(@), 3) IN ('dou', 'flo', 'dec')", boolean: "typeof(@) = 'boolean'",
			dated: "left(typeof(@), 9) IN ('date', 'timestamp')", single: "typeof(@) = 'float'",
			asFloat: "CAST(@ AS DOUBLE)", notNaN: "nanvl(@, NULL)", longest: longest, deepest: serverDepth}
	}
	return nil
}

// of puts an operand in place of a template's @.
func of(template, operand string) string { return strings.Replace(template, "@", operand, 1) }

// sqliteName avoids double quotes, in which SQLite takes the name of an absent
// column for a string and so would score every row wrongly.
func sqliteName(name string) string {
	if strings.Contains(name, "]") {
		return backticked(name)
	}
	return "[" + name + "]"
}

func backticked(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// sqliteText spells out NUL, which ends a query, and the carriage return,
// which the stock shell drops before a line feed.
func sqliteText(text string) string {
	text = strings.ReplaceAll(host.QuoteText(text), "\x00", "' || char(0) || '")
	return strings.ReplaceAll(text, "\r", "' || char(13) || '")
}

// postgresText means the same whatever standard_conforming_strings is.
func postgresText(text string) string {
	if strings.Contains(text, `\`) {
		return "E" + host.QuoteText(strings.ReplaceAll(text, `\`, `\\`))
	}
	return host.QuoteText(text)
}

// sparkText also hides ${, which Spark would replace with a variable's value.
func sparkText(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `'`, `\'`)
	return "'" + strings.ReplaceAll(text, "${", `$\u007B`) + "'"
}
