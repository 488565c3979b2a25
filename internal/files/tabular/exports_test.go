package tabular_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/files/cell"
)

// named returns a file of one column.
func named(name string, values ...string) string {
	return name + ";k\n" + strings.Join(values, ";a\n") + ";a\n"
}

// becomes is the example of a column that is converted to the values.
func becomes(name, written, values, note string) example {
	return example{
		content: named(name, strings.Split(written, "|")...),
		want:    name + "|k / " + strings.ReplaceAll(values, "|", "|'a' / ") + "|'a'", note: note,
	}
}

func stays(name, written, note string) example {
	return becomes(name, written, "'"+strings.ReplaceAll(written, "|", "'|'")+"'", note)
}

func (e example) with(o options) example {
	e.options = o
	return e
}

func TestDurations(t *testing.T) {
	asHours := options{Types: map[string]cell.Type{"x": cell.Hours}}
	check(t, "x.csv", map[string]example{
		"named clock":       becomes("Duration (h)", "00:15:00|7:30|-|0", "0.25|7.5|NULL|0.0", "stored as hours"),
		"name in one word":  becomes("timeSpent", "0:45|1:00", "0.75|1.0", ""),
		"name with in":      becomes("Effort in hours", "0:45", "0.75", ""),
		"longer than a day": becomes("x", "01:30:00|30:00:00", "1.5|30.0", ""),
		"negative":          becomes("x", "01:30:00|-0:15:00", "1.5|-0.25", ""),
		"units":             becomes("x", "2h 15m|30m|1h30|1,5 hours|90 min|900s", "2.25|0.5|1.5|1.5|1.5|0.25", ""),
		"working days":      becomes("spent", "1w 1d 2h|0.5d", "47.0|3.75", "a week has 5 days").with(options{DayHours: 7.5}),
		"whole days":        becomes("spent", "1w|1d 1h", "168.0|25.0", "a week has 7 days").with(options{DayHours: 24}),
		"demanded":          becomes("x", "1:30|2,5|45m", "1.5|2.5|0.75", "").with(asHours),
		"one unit":          becomes("duration", "30 min|45 min", "30|45", "is in min"),
		"days ask":          {content: named("estimate", "4h", "2d"), want: "error: line 3…[day hours 8]"},
		"demanded of words": {content: named("x", "1:30", "soon"), options: asHours, want: "error: line 3…not a duration"},

		"times of day":    stays("Start time", "09:00:00|17:30:00", ""),
		"a night's clock": stays("arrival_time", "23:50:00|25:10:00", ""),
		"named both ways": stays("Actual start", "09:00|10:30", ""),
		"unnamed clock":   stays("Time", "09:00|00:45", "[type Time hours]"),
		"midnight":        stays("x", "08:00:00|24:00:00", ""),
		"ratios":          stays("x", "50:50|60:40", ""),
		"minutes":         stays("Duration (mm:ss)", "03:45|12:10", ""),
		"m alone":         stays("duration", "3m|6m", "[type duration hours]"),
		"codes":           stays("x", "1H|2H", ""),
		"dimensions":      stays("x", "2d|3d", ""),
		"versions":        stays("x", "1:2.3|1:10.1", ""),
		"a stray word":    stays("spent", "1:30|2:00|tbd", `"tbd" in line 4 is not a duration`),
		"a bare number":   stays("spent", "1:30|2:00|45", "has no unit"),

		"a total": {content: "task,Duration\nA,1:30\nB,2:45\nTotal,4:15\n", want: "task|Duration / 'A'|1.5 / 'B'|2.75", note: "holds totals"},
	})
}

func TestALateCellSettlesDurations(t *testing.T) {
	for _, c := range []struct {
		early, late string
		first, last string
	}{
		{"01:30:00", "26:00:00", "1.5", "26"},
		{"30m", "2h", "0.5", "2"},
		{"30:00:00", "open", "30:00:00", "open"},
	} {
		rows, err := read(t, "x.csv", "x;k\n"+strings.Repeat(c.early+";a\n", 50_100)+c.late+";a\n", options{})
		if err != nil {
			t.Fatal(err)
		}
		if first, last := rows.Values[0][0].String(), rows.Values[50_100][0].String(); first != c.first || last != c.last {
			t.Errorf("%s, then %s: got %s and %s, want %s and %s", c.early, c.late, first, last, c.first, c.last)
		}
	}
}

func TestDatesOfTrackers(t *testing.T) {
	croatian, _ := cell.Language("hr")
	check(t, "x.csv", map[string]example{
		"JavaScript": becomes("x", "Fri Feb 02 2024 08:05:00 GMT+0530 (India Standard Time)", "'2024-02-02 08:05:00+05:30'", ""),
		"offset":     becomes("x", "2024-02-02T08:05:00.000-0800", "'2024-02-02 08:05:00-08:00'", ""),
		"French":     becomes("x", "09/févr./25 1:05 PM|01/août/25 12:00 AM", "'2025-02-09 13:05:00'|'2025-08-01 00:00:00'", ""),
		"German":     becomes("x", "09/Mrz/25|09/Mär/25|1. Oktober 2025", "'2025-03-09'|'2025-03-09'|'2025-10-01'", ""),
		"Chinese":    becomes("x", "09/十二月/25 1:05 下午|09/3月/25 上午 9:00", "'2025-12-09 13:05:00'|'2025-03-09 09:00:00'", ""),
		"Polish":     becomes("x", "09/lis/25|09/lut/25", "'2025-11-09'|'2025-02-09'", ""),
		"Croatian":   becomes("x", "09/lis/25|09/sij/25", "'2025-10-09'|'2025-01-09'", ""),
		"told":       becomes("x", "09/lis/25", "'2025-10-09'", "").with(options{Language: croatian}),
		"mixed":      stays("x", "09/lut/25|09/ago/25", "no one language"),
		"either":     {content: named("x", "09/lis/25"), want: "error: line 2…[language hr]"},
		"another column tells": {
			content: "a,b\n09/lip/25,09/gru/25\n", want: "a|b / '2025-07-09'|'2025-12-09'",
		},
	})
}

func TestLayoutsOfReports(t *testing.T) {
	const grouped = "User,Project,Hours\nKim,,9\n,Aster,4\n,Birch,5\nLee,,2.5\n,Aster,2.5\n"
	const flat = "User|Project|Hours / 'Kim'|'Aster'|4.0 / 'Kim'|'Birch'|5.0 / 'Lee'|'Aster'|2.5"
	check(t, "x.csv", map[string]example{
		"subtotals above":  {content: grouped, want: flat, note: "2 rows"},
		"and a total":      {content: grouped + "Общее время,,11.5\n", want: flat},
		"and a false one":  {content: grouped + "Total time,,12\n", want: "error: line 7…[keep rows]"},
		"a false subtotal": {content: grouped + "Max,,7\n,Birch,1\n", want: "error: line 7…Max"},
		"labels last": {
			content: "h,p,u,by\n9,,Kim,me\n4,A,,me\n5,B,,me\n```\n", want: "h|p|u|by / 4|'A'|'Kim'|'me' / 5|'B'|'Kim'|'me'",
		},
		"names repeated": {content: "u,p,h\nKim,,9\nKim,A,4\nKim,B,5\n", want: "u|p|h / 'Kim'|'A'|4 / 'Kim'|'B'|5"},
		"an optional remark": {
			content: "task,remark,h\nA,,5\nB,late,2\nC,late,3\n", want: "task|remark|h / 'A'|NULL|5 / 'B'|'late'|2 / 'C'|'late'|3",
		},
		"dates are no sums": {content: "u,p,day\nKim,,2025-01-02\n,A,2025-01-03\n", want: "u|p|day / 'Kim'|NULL|'2025-01-02' / NULL|'A'|'2025-01-03'"},
		"three levels": {
			content: "a;b;c;h\nKim;;;3,50\n;Aster;;3,50\n;;Code;2,00\n;;Test;1,50\n", want: "a|b|c|h / 'Kim'|'Aster'|'Code'|2.0 / 'Kim'|'Aster'|'Test'|1.5",
		},
		"epics with hours of their own": {content: "epic,task,h\nPay,,1\n,Form,4\n", want: "epic|task|h / 'Pay'|NULL|1 / NULL|'Form'|4"},

		"one sum by chance": {content: "client,team,h\nA,1,50\nB,3,80\nTotal,4,70\n", want: "error: line 4…[keep line 4]"},
		"a sum and a mean":  {content: "client,team,h\nA,1,50\nB,3,80\nTotal,2,130\n", want: "client|team|h / 'A'|1|50 / 'B'|3|80"},
		"a sum and a share": {content: "p,h,done\nA,10,50%\nB,30,90%\nTotal,40,80%\n", want: "p|h|done / 'A'|10|0.5 / 'B'|30|0.9"},

		"every row short": {content: "a,b,c\nx,1\ny,2\n", want: "a|b|c / 'x'|1|NULL / 'y'|2|NULL", note: "the last, c, is left NULL"},
		"one row, cut":    {content: "a,b,c\nx,1\n", want: "error: line 2…2 fields"},
		"a band":          stays("team", "1|2|10+", "is a band and not a number]"),
	})
}

func TestAWideFileKeepsAColumnThatFillsLate(t *testing.T) {
	var file strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&file, "c%d,", i)
	}
	gap := strings.Repeat(",", 2100)
	file.WriteString("late\n" + strings.Repeat("1"+gap+"\n", 120) + "2" + gap + "x\n")
	rows, err := read(t, "x.csv", file.String(), options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := show(rows); !strings.HasPrefix(got, "c0|late / 1|NULL") || !strings.HasSuffix(got, "2|'x'") {
		t.Errorf("got %s", got)
	}
}
