package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitAffixes separates a sign and a unit from the digits between them. It
// reads an accountant's (300.00) as negative and $- as zero.
func splitAffixes(text string) (sign, body, unit string) {
	sign, body = cutSign(text)
	body, unit = cutUnit(body)
	if sign == "" {
		sign, body = cutSign(body)
	}
	switch {
	case sign == "(" && unit == "" && strings.Trim(body, "0123456789") == "":
		return "", "", "" // the footnote (1)
	case sign == "(":
		sign = "-"
	case sign == "-" && body == "" && isCurrency(unit):
		return "", "0", unit
	}
	return sign, body, unit
}

// cutSign removes a leading sign, or enclosing brackets, for which it returns "(".
func cutSign(text string) (sign, rest string) {
	switch {
	case text == "":
	case text[0] == '-' || text[0] == '+':
		return text[:1], text[1:]
	case text[0] == '(' && text[len(text)-1] == ')':
		return "(", text[1 : len(text)-1]
	}
	return "", text
}

// cutUnit removes a currency before a number, or any unit after it.
func cutUnit(text string) (rest, unit string) {
	if start := strings.IndexAny(text, "0123456789.,-("); start > 0 {
		prefix, rest := text[:start], text[start:]
		if after, abbreviated := strings.CutPrefix(rest, ". "); abbreviated {
			prefix, rest = prefix+" ", after
		}
		// Letters need a space after them, because INR204 is a code.
		if unit := strings.TrimSpace(prefix); isCurrency(unit) && (unit != prefix || isCurrencySign(unit)) {
			return rest, unit
		}
	}
	end := strings.LastIndexAny(text, "0123456789)") + 1
	suffix := strings.TrimSpace(text[end:])
	if currency := strings.TrimSuffix(suffix, "."); isCurrency(currency) {
		return strings.TrimSpace(text[:end]), currency
	}
	if spaced := suffix != text[end:]; suffix == "%" || suffix == "h" || spaced && IsUnit(suffix) {
		return text[:end], shortUnit(suffix)
	}
	return text, ""
}

// isCurrencySign accepts a symbol such as €, with any country before it, as in US$.
func isCurrencySign(text string) bool {
	symbol, size := utf8.DecodeLastRuneInString(text)
	country := text[:len(text)-size]
	return unicode.Is(unicode.Sc, symbol) && len(country) <= 2 && !strings.ContainsFunc(country, func(r rune) bool { return r < 'A' || r > 'Z' })
}

// isCurrency leaves out codes that are also words, such as PHP and CAD.
func isCurrency(text string) bool {
	switch text {
	case "USD", "EUR", "GBP", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "RON", "JPY", "CNY", "INR", "AUD", "NZD", "BRL", "MXN", "ZAR",
		"kr", "Kr", "zł", "Kč", "Ft", "Fr", "lei", "Rs":
		return true
	}
	return isCurrencySign(text)
}

// IsUnit reports whether text names a currency or a usual unit of measure.
func IsUnit(text string) bool {
	if text == "" || len(text) > 16 {
		return false
	}
	switch strings.TrimPrefix(shortUnit(text), "person-") {
	case "s", "ms", "h", "hour", "min", "m", "d", "day", "week", "month", "year", "pm", "pd", "ph",
		"loc", "kloc", "sloc", "ksloc", "line", "fp", "point", "fte", "people", "person", "count", "unit", "pc",
		"%", "percent", "kg", "g", "km", "cm", "mm", "kb", "mb", "gb":
		return text != "PM" // 5 PM is a time of day
	}
	return isCurrency(text) || len(text) == len("usd") && isCurrency(strings.ToUpper(text))
}

// shortUnit gives the spellings of one unit, such as h, hr and Hours, the same name.
func shortUnit(text string) string {
	text = strings.ToLower(text)
	if len(text) > len("ms") {
		text = strings.TrimSuffix(text, "s")
	}
	switch text {
	case "sec", "second", "hr", "hour", "day":
		return text[:1]
	case "minute":
		return "min"
	case "wk":
		return "week"
	case "yr":
		return "year"
	case "pt":
		return "point"
	}
	return text
}

// suits reports whether the number is in the unit. A bare zero is in any.
func (n number) suits(unit string) bool {
	return n.unit == unit || n.unit == "" && n.value.Float() == 0
}
