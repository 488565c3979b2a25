package tabular_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/host"
)

type options = tabular.Options

func read(t testing.TB, name, content string, o options) (*tabular.Rows, error) {
	f, err := tabular.OpenReader(t.Context(), name, strings.NewReader(content), o)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows := &tabular.Rows{}
	notes, err := f.Tables[0].Read(t.Context(), rows)
	rows.Hints = notes
	return rows, err
}

// show spells a table as "a|b / 1|'x' / 2.0|NULL".
func show(rows *tabular.Rows) string {
	var names []string
	for _, c := range rows.Columns {
		names = append(names, c.Name)
	}
	lines := []string{strings.Join(names, "|")}
	for _, row := range rows.Values {
		var cells []string
		for _, v := range row {
			cells = append(cells, [...]string{
				"NULL", v.String(), string(cell.AppendReal(nil, v.Float())), "'" + v.Bytes() + "'", fmt.Sprintf("x'%x'", v.Bytes()),
			}[v.Kind])
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, " / ")
}

// example is a file with its table, or with "error: " and parts of the message
// between "…". Its notes must mention note.
type example struct {
	content, want, note string
	options             options
}

func check(t *testing.T, file string, examples map[string]example) {
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			rows, err := read(t, file, e.content, e.options)
			if parts, fails := strings.CutPrefix(e.want, "error: "); fails {
				for part := range strings.SplitSeq(parts, "…") {
					if err == nil || !strings.Contains(err.Error(), part) {
						t.Errorf("got the error %v, want one with %q", err, part)
					}
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := show(rows); got != e.want {
				t.Errorf("got  %s\nwant %s", got, e.want)
			}
			if notes := fmt.Sprint(rows.Hints); !strings.Contains(notes, e.note) {
				t.Errorf("got the notes %q, want one with %q", notes, e.note)
			}
		})
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestLayouts(t *testing.T) {
	const (
		body  = "Aster,12,1.5\nBirch,30,2.25\n"
		clean = "name,size,cost\n" + body
		want  = "name|size|cost / 'Aster'|12|1.5 / 'Birch'|30|2.25"
	)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	examples := map[string]example{
		"title":            {content: "Projects 2024\n" + clean, note: "line 2"},
		"padded title":     {content: "Projects,,\n,,\n" + clean, note: "line 3"},
		"title with comma": {content: "Projects, all teams\n\n" + clean},
		"details":          {content: "Exported:,2024-01-31\nBy:,Finance\n" + clean},
		"group names":      {content: "Project,Measures,\n" + clean},
		"comments":         {content: "# made by a script, v2\n" + clean},
		"units":            {content: "name,size,cost\n,kloc,(k€)\n" + body, note: "units"},
		"totals":           {content: clean + "Total,42,3.75\n", note: "totals"},
		"totals and more":  {content: clean + "\nTotal:,42,\nAverage,21,\nSource: ledger\n", note: "footnote"},
		"fence":            {content: "```csv\n" + clean + "```\n"},
		"markdown":         {content: "| name | size | cost |\n| --- | --: | --- |\n| Aster | 12 | 1.5 |\n| Birch | 30 | 2.25 |\n"},
		"blank rows":       {content: "\n" + swap("\n", "\n,,\n  \n")},
		"cr":               {content: swap("\n", "\r")},
		"bom and crlf":     {content: "\ufeff" + swap("\n", "\r\n")},
		"utf-16":           {content: "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"},
		"tabs":             {content: swap(",", "\t")},
		"semicolons":       {content: swap(",", ";", ".", ",")},
		"sep line":         {content: "sep=:\n" + swap(",", ":")},
		"spaces":           {content: swap(",", " , ")},
		"space separator":  {content: swap(",", "   "), options: options{Separator: ' '}},
		"trailing":         {content: swap("\n", ",\n")},
		"trailing in rows": {content: swap("5\n", "5,\n")},
		"gzip":             {content: zipped(clean)},
		"header line":      {content: "a,b,c\n" + clean, options: options{HeaderLine: 2}},
		"dropped line":     {content: clean + "x\n", options: options{DropLines: []int{4}}},

		"long row":        {content: clean + "Cedar,1,250,3\n", want: "error: x.csv line 4: 4 fields, but the header has 3"},
		"shifted row":     {content: clean + "Cedar,1,250,\n", want: "error: line 4"},
		"short row":       {content: clean + "Cedar\n", want: "error: line 4: 1 field,"},
		"short header":    {content: "size,cost\n" + body, want: "error: line 2: 3 fields"},
		"unclosed":        {content: clean + "\"Cedar,1,2\nElm,3,4\n", want: "error: line 4…never closed"},
		"closed too late": {content: clean + "\"Cedar,1,2\n\"Elm\",3,4\n", want: "error: line 4…quote"},
		"not utf-8":       {content: clean + "Fa\xe7ade,1,2\n", want: "error: line 4…[encoding"},
		"cut gzip":        {content: zipped(clean)[:40], want: "error: cut short"},
		"false total":     {content: clean + "Total,7,9\n", want: "error: line 4…[keep rows"},
		"second header":   {content: "name,size,cost\n,new code,overall\n" + body, want: "error: line 2…[drop line 2"},
		"no header":       {content: body, want: "error: line 1…[no header"},
		"empty":           {content: "\n\n", want: "error: empty"},
		"too wide":        {content: strings.Repeat("a,", 2000) + "a\n", want: "error: at most 2000"},

		"kept total":     {content: clean + "Total,7,9\n", options: options{KeepRows: true}, want: want + " / 'Total'|7|9.0"},
		"Total is first": {content: "a,b\nTotal,1\nShell,2\n", want: "error: line 2…[keep line 2"},
		"headerless":     {content: "1,x\n", options: options{NoHeader: true}, want: "column_1|column_2 / 1|'x'"},
		"names":          {content: ",a,A,a_2,\"b\nc\"\n1,2,3,4,5\n", want: "column_1|a|A_3|a_2|b c / 1|2|3|4|5"},
		"index column":   {content: ",a\nx,y\nz,w\n", want: "column_1|a / 'x'|'y' / 'z'|'w'"},
		"years":          {content: "team,2023,2024\nA,5,6\n", want: "team|2023|2024 / 'A'|5|6"},
		"one column":     {content: "note\na;b\nc\nd\n", want: "note / 'a;b' / 'c' / 'd'"},
		"lists in text":  {content: "id,tags\n1,a;b;c\n2,d;e;f\n3,g;h;i\n", want: "id|tags / 1|'a;b;c' / 2|'d;e;f' / 3|'g;h;i'"},
		"quotes":         {content: "a,b\n\" x \"\"y\"\"\r\nz\",5\" disk\n", want: "a|b / ' x \"y\"\nz'|'5\" disk'"},
		"encoding":       {content: "a\n\x80 e\n", options: options{Encoding: "windows-1252"}, want: "a / '€ e'"},
		"nfc":            {content: "e\u0301\ne\u0301\n", want: "é / 'é'"},
	}
	for name, e := range examples {
		if e.want == "" {
			e.want = want
			examples[name] = e
		}
	}
	check(t, "x.csv", examples)
}

func TestColumnTypes(t *testing.T) {
	column := func(cells ...string) string { return "x\n\"" + strings.Join(cells, "\"\n\"") + "\"\n" }
	demand := func(kind cell.Type) options { return options{Types: map[string]cell.Type{"x": kind}} }
	check(t, "x.csv", map[string]example{
		"codes":             {content: column("12", "007"), want: "x / '12' / '007'", note: "code"},
		"past int64":        {content: column("1", "9223372036854775808"), want: "x / '1' / '9223372036854775808'"},
		"wide among reals":  {content: column("0.5", "9007199254740993"), want: "x / 0.5 / 9007199254740993"},
		"missing":           {content: column("1", "NA", "?", `\N`, "#N/A"), want: "x / 1 / NULL / NULL / NULL / NULL"},
		"region":            {content: column("EU", "NA"), want: "x / 'EU' / 'NA'"},
		"own null":          {content: column("-1", "-1.0", "-10"), options: options{Nulls: []string{"-1"}}, want: "x / NULL / NULL / -10"},
		"thousands":         {content: column("1,200", "1,234,567.5", "(3,000)"), want: "x / 1200.0 / 1234567.5 / -3000.0"},
		"decimal commas":    {content: column("1.200", "1\u00a0234,5", "−2e3"), want: "x / 1200.0 / 1234.5 / -2000.0"},
		"three places":      {content: column("1.125", "2.250"), want: "x / 1.125 / 2.25"},
		"ambiguous comma":   {content: column("1,200", "85"), want: "error: \"1,200\" in line 2…[decimal"},
		"ambiguous point":   {content: "a;x\nb;1.200\n", want: "error: [decimal"},
		"settled by flag":   {content: column("1,200"), options: options{Decimal: ','}, want: "x / 1.2"},
		"settled by others": {content: "a;x\n0,5;1.200\n", want: "a|x / 0.5|1200", note: "follows"},
		"mixed marks":       {content: column("1.5", "2,5"), want: "error: line 2…line 3"},
		"percent":           {content: column("12.5%", "7 %"), want: "x / 0.125 / 0.07"},
		"money":             {content: column("$1,200.50", "-$3"), want: "x / 1200.5 / -3.0", note: "$"},
		"mixed units":       {content: column("3 h", "2 days"), want: "error: line 3…how long a day is…[day hours 8]"},
		"generations":       {content: column("3GL", "4GL"), want: "x / '3GL' / '4GL'"},
		"stray word":        {content: column("1", "2", "tbd"), want: "x / '1' / '2' / 'tbd'", note: "\"tbd\" in line 4"},
		"versions":          {content: column("1.2.10", "1.10.12"), want: "x / '1.2.10' / '1.10.12'"},
		"day first":         {content: column("04/03/2021", "25/10/2021", "NA"), want: "x / '2021-03-04' / '2021-10-25' / NULL"},
		"month first":       {content: column("4/3/21 1:05 PM", "10/25/21 12:00 AM"), want: "x / '2021-04-03 13:05:00' / '2021-10-25 00:00:00'"},
		"named months":      {content: column("02-Nov-04", "Monday, March 1st, 1999"), want: "x / '2004-11-02' / '1999-03-01'"},
		"zones": {
			content: column("2024-01-31T10:00:00.250+0100", "2024-02-29T00:00Z"),
			want:    "x / '2024-01-31 10:00:00.25+01:00' / '2024-02-29 00:00:00Z'",
		},
		"ambiguous date":             {content: column("04/03/2021"), want: "error: line 2…[dates dmy or mdy"},
		"date by flag":               {content: column("04/03/2021"), options: options{Order: cell.MDY}, want: "x / '2021-04-03'"},
		"against the flag":           {content: column("25/03/2021"), options: options{Order: cell.MDY}, want: "error: line 2…mdy"},
		"mixed orders":               {content: column("25/03/2021", "03/25/2021"), want: "error: line 2…line 3"},
		"no such day":                {content: column("2023-02-28", "2023-02-29"), want: "x / '2023-02-28' / '2023-02-29'", note: "not a date"},
		"serial dates":               {content: column("45322", "20240131"), options: demand(cell.Dates), want: "x / '2024-01-31' / '2024-01-31'"},
		"demanded number":            {content: column("007"), options: demand(cell.Padded), want: "x / 7"},
		"a year is no serial":        {content: column("2021"), options: demand(cell.Dates), want: "error: line 2…not a date"},
		"nor is a month":             {content: column("202103"), options: demand(cell.Dates), want: "error: line 2…not a date"},
		"points among whole numbers": {content: "a\tx\nb\t1.200\nc\t950\n", want: "error: line 2…[decimal"},
		"points without zeros":       {content: "a\tx\nb\t1.234\nc\t85\n", want: "error: line 2…[decimal"},
		"points in money":            {content: column("1.200 €", "2.500 €"), want: "error: [decimal"},
		"eighths":                    {content: "a\tx\nb\t1.125\nc\t3\n", want: "a|x / 'b'|1.125 / 'c'|3.0"},
		"points shown by others":     {content: "a\tx\n0.5\t1.200\n1\t950\n", want: "a|x / 0.5|1.2 / 1.0|950.0"},
		"order proven by others":     {content: "a,x\n03.04.2021,03.25.2021\n", want: "a|x / '2021-03-04'|'2021-03-25'", note: "follows"},
		"others disagree":            {content: "a,b,c\n03.04.2021,03.25.2021,25.03.2021\n", want: "error: column a…[dates dmy or mdy"},
		"points are day first":       {content: "a,x\n03.04.2021,05/06/2021\n", want: "a|x / '2021-04-03'|'2021-06-05'"},
		"outline":                    {content: column("1", "1.1", "1.2", "1.10"), want: "x / '1' / '1.1' / '1.2' / '1.10'", note: "[type x number"},
		"tenth version":              {content: column("2.9", "2.10"), want: "x / '2.9' / '2.10'"},
		"outline as numbers":         {content: column("1.1", "1.10"), options: demand(cell.Padded), want: "x / 1.1 / 1.1"},
		"typed multipliers":          {content: column("1.10", "1.21", "1.9"), want: "x / 1.1 / 1.21 / 1.9"},
		"typed hours":                {content: column("1.10", "1.1", "3.75"), want: "x / 1.1 / 1.1 / 3.75"},
		"run of versions":            {content: column("1.9", "1.10", "1.11"), want: "x / '1.9' / '1.10' / '1.11'", note: "[type x number"},
		"typed decimals":             {content: column("2.5", "2.50", "1.10"), want: "x / 2.5 / 2.5 / 1.1"},
		"addresses":                  {content: "x,y\n192.168.100.200,1.125\n", want: "x|y / '192.168.100.200'|1.125", note: "code"},
		"billions":                   {content: column("1.200.100.200", "3.500.000"), want: "x / 1200100200 / 3500000"},
		"accounting": {
			content: column(" $1,200.00 ", " $-   ", " $(300.00)", "($5.00)", "$ (7)"),
			want:    "x / 1200.0 / 0.0 / -300.0 / -5.0 / -7.0",
		},
		"accounting in euros":    {content: column(" 1.200,00 € ", " -   € ", "-  300,00 € "), want: "x / 1200.0 / 0.0 / -300.0"},
		"currency names":         {content: "a;b;c;d\nCHF 1'200.50;1 200 kr.;12,50 zł;Fr. 5\n", want: "a|b|c|d / 1200.5|1200|12.5|5", note: "zł"},
		"unknown currency":       {content: column("KES 1,200.50"), want: "x / 'KES 1,200.50'", note: "unit"},
		"no amounts":             {content: "a,b,c,d\nINR204,(1),($),PHP 7\n", want: "a|b|c|d / 'INR204'|'(1)'|'($)'|'PHP 7'"},
		"one unit spelled twice": {content: column("1 day", "2 Days", "3 d"), want: "x / 1 / 2 / 3"},
		"whole dollars":          {content: column("$1,200", "$950"), want: "x / 1200 / 950", note: "[decimal"},
		"euros a litre":          {content: column("1,659 €"), want: "error: [decimal"},
		"zeros among units":      {content: "a,b\n0,50%\n8h,0\n2.5h,100%\n", want: "a|b / 0.0|0.5 / 8.0|0.0 / 2.5|1.0"},
		"a number among units":   {content: column("0", "3", "8h"), want: "x / '0' / '3' / '8h'", note: "[type x hours]"},
		"demand not met":         {content: column("1", "1.5"), options: demand(cell.Integer), want: "error: line 3…not an integer"},
	})
}

// The last row lies beyond the sample from which the types are first taken.
func TestTypesComeFromEveryRow(t *testing.T) {
	for _, c := range []struct {
		usual, last string
		first, end  host.Value
	}{
		{"1", "2.5", host.Real(1), host.Real(2.5)},
		{"1.50", "w", host.Text("1.50"), host.Text("w")},
		{"1.1", "1.10", host.Text("1.1"), host.Text("1.10")},
		{"1", "007", host.Text("1"), host.Text("007")},
		{"", "3", host.Null, host.Integer(3)},
		{"NA", "3", host.Null, host.Integer(3)},
		{"1.200", "\"0,5\"", host.Real(1200), host.Real(0.5)},
		{"04/03/2021", "03/25/2021", host.Text("2021-04-03"), host.Text("2021-03-25")},
		{"2021-01-01", "25/03/2021", host.Text("2021-01-01"), host.Text("2021-03-25")},
	} {
		const rest = ",a,a,a,a,a,a,a,a,a\n"
		rows, err := read(t, "x.csv", "x"+rest+strings.Repeat(c.usual+rest, 10_100)+c.last+rest, options{})
		if err != nil {
			t.Fatal(err)
		}
		if n := len(rows.Values); n != 10_101 || rows.Values[0][0] != c.first || rows.Values[n-1][0] != c.end {
			t.Errorf("%s then %s: got %d rows from %#v to %#v", c.usual, c.last, n, rows.Values[0][0], rows.Values[n-1][0])
		}
	}
}

func TestALateWholeNumberPutsPointsInDoubt(t *testing.T) {
	const rest = ",a,a,a,a,a,a,a,a,a\n"
	_, err := read(t, "x.csv", "x"+rest+strings.Repeat("1.200"+rest, 10_100)+"950"+rest, options{})
	if err == nil || !strings.Contains(err.Error(), "[decimal") {
		t.Errorf("got the error %v, want one with [decimal", err)
	}
}

func TestJSON(t *testing.T) {
	const want = "a|b / 1|'x' / 2|'y'"
	check(t, "x.json", map[string]example{
		"array":      {content: `[{"a":1,"b":"x"},{"b":"y","a":2}]`, want: want},
		"lines":      {content: "{\"a\":1,\"b\":\"x\"}\n\n{\"a\":2,\"b\":\"y\"}\n", want: want},
		"wrapped":    {content: `{"total":2,"issues":[{"a":1,"b":"x"},{"a":2,"b":"y"}]}`, want: want, note: "issues"},
		"arrays":     {content: `[["a","b"],[1,"x"],[2,"y"]]`, want: want},
		"columns":    {content: `{"a":{"0":1,"1":2},"b":{"0":"x","1":"y"}}`, want: want},
		"split":      {content: `{"columns":["a","b"],"data":[[1,"x"],[2,"y"]]}`, want: want},
		"keyed":      {content: `{"p":{"a":1},"q":{}}`, want: "key|a / 'p'|1 / 'q'|NULL"},
		"late key":   {content: `[{"a":true},{"c":{"d": [1, 2]}}]`, want: `a|c|c.d / 1|NULL|NULL / NULL|'{"d":[1,2]}'|'[1,2]'`},
		"strings":    {content: `[{"a":"12","b":"3","c":""},{"a":"13","b":4,"c":"z"}]`, want: "a|b|c / '12'|3|'' / '13'|4|'z'"},
		"mixed":      {content: `[{"a":1.0},{"a":"x"}]`, want: "a / 1.0 / 'x'"},
		"big":        {content: `[{"a":9007199254740993,"b":12345678901234567890}]`, want: "a|b / 9007199254740993|'12345678901234567890'"},
		"syntax":     {content: "[\n{\"a\":1},\n{\"a\":}\n]", want: "error: line 3"},
		"cut":        {content: `[{"a":1}`, want: "error: cut short"},
		"twice":      {content: `[{"a":1,"a":2}]`, want: "error: record 1…twice"},
		"scalars":    {content: `[1]`, want: "error: not an object"},
		"two tables": {content: `{"p":[{"a":1}],"q":[{"a":1}]}`, want: "error: p, q"},
		"not utf-8":  {content: "[\n{\"a\":\"\xe7\"}]", want: "error: line 2…[encoding"},
	})
}

func TestARFF(t *testing.T) {
	const head = "% about\n@RELATION r\n@attribute 'n n' real % size\n@attribute c{a,'b, c',03}\n@attribute s string\n@data\n"
	check(t, "stdin", map[string]example{
		"dense": {
			content: head + "1,'b, c','it\\'s 5%' % remark\n?, 03 ,'?',{2}\n",
			want:    "n n|c|s / 1|'b, c'|'it's 5%' / NULL|'03'|'?'", note: "weights",
		},
		"spaces": {content: head + "1.5\ta 'x, y'\n", want: "n n|c|s / 1.5|'a'|'x, y'"},
		"sparse": {content: head + "{}\n{0 2, 1 ?, 2 'x'}\n", want: "n n|c|s / 0|'a'|NULL / 2|NULL|'x'"},
		"dates": {
			content: "@attribute a date\n@attribute b date 'YYYY-MM-DD'\n@attribute c date ddMMMyy\n@data\n2024-01-31T10:00:05,1997-06-16,02Nov04\n",
			want:    "a|b|c / '2024-01-31 10:00:05'|'1997-06-16'|'2004-11-02'",
		},
		"no date": {content: "@attribute a date yyyy-MM-dd\n@data\n2023-02-29\n", want: "error: line 3…not a date"},
		"label":   {content: head + "1,z,x\n", want: "error: line 7…labels"},
		"word":    {content: head + "big,a,x\n", want: "error: line 7…not a number"},
		"short":   {content: head + "1,a\n", want: "error: line 7: 2 values"},
		"long":    {content: head + "1,a,x,y\n", want: "error: line 7: more values"},
		"index":   {content: head + "{3 1}\n", want: "error: line 7…index"},
	})
}
