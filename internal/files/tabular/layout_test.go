package tabular_test

import (
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/files/format/delimited"
)

func TestRowsBelowTheHeader(t *testing.T) {
	const head, body, want = "name,size,cost\n", "Birch,3,4\nCedar,5,6\n", "name|size|cost / 'Birch'|3|4 / 'Cedar'|5|6"
	check(t, "x.csv", map[string]example{
		"a name beside a unit": {content: head + "Aster,M,-\n" + body, want: "error: line 2…[drop line 2…[keep line 2"},
		"kept": {
			content: head + "Aster,M,-\nBirch,3,4\n", options: options{KeepLines: []int{2}},
			want: "name|size|cost / 'Aster'|'M'|NULL / 'Birch'|'3'|4",
		},
		"a size alone":         {content: head + ",M,\n" + body, want: "error: line 2"},
		"units and dashes":     {content: head + "-,kloc,h\n" + body, want: want, note: "units"},
		"dashes":               {content: head + "-,-,–\n" + body, want: want, note: "dashes"},
		"repeated header":      {content: head + "Birch,3,4\n\ufeffName,size,cost\nCedar,5,6\n", want: want, note: "recurs"},
		"repeated, with units": {content: head + ",kloc,h\nBirch,3,4\n" + head + ",kloc,h\nCedar,5,6\n", want: want},
		"a value like a name":  {content: "name\nx\nname\n", want: "name / 'x' / 'name'"},
		"one column of commas": {content: "x\n1,5\n2,25\n", want: "error: line 2…decimal comma…[separator ;"},
		"one column, as told":  {content: "x\n1,5\n2,25\n", options: options{Separator: ';'}, want: "x / 1.5 / 2.25"},
	})
}

func TestHeaders(t *testing.T) {
	const table, want = "task,hours\na,1\nb,2\n", "task|hours / 'a'|1 / 'b'|2"
	const joined = "Project|Effort_Plan|Effort_Actual|Cost_Plan|Cost_Actual / 'a'|1|2|3|4"
	check(t, "x.csv", map[string]example{
		"pairs set apart":        {content: "Project,Apollo\nDate,2024-01-31\n\n" + table, want: want, note: "line 4"},
		"pairs right above":      {content: "Project,Apollo\nOwner,Kim\n" + table, want: "error: [header line 3…[header line 1"},
		"pairs with a number":    {content: "Project,Apollo\nBudget,500\n\n" + table, want: "error: [header line 4"},
		"pairs above words":      {content: "Project,Apollo\nPrepared by,Kim\n\ntask,owner\na,Kim\n", want: "error: [header line 4…[header line 1"},
		"a date above words":     {content: "Projekt,Apollo\nStand,31.01.2024\n\ntask,owner\na,Kim\n", want: "error: [header line 4"},
		"one pair above words":   {content: "Owner,Kim\n\nTask,Status\nLogin,Done\n", want: "error: [header line 3"},
		"one date above words":   {content: "Stand,2024-03-01\n\nModul,Status\nLogin,Done\n", want: "error: [header line 3"},
		"a gap below the header": {content: "Task,Owner\n\nTask 1,Kim\nTask 2,Lee\n", want: "Task|Owner / 'Task 1'|'Kim' / 'Task 2'|'Lee'"},
		"a glossary": {
			content: "Field,Meaning\nOwner,Who\n\nSize,Points\nTeam,People\n",
			want:    "Field|Meaning / 'Owner'|'Who' / 'Size'|'Points' / 'Team'|'People'",
		},
		"a dated title": {
			content: "Effort,,Printed 2024-03-01\nProject,Owner,Status\nA,Kim,Done\n",
			want:    "Project|Owner|Status / 'A'|'Kim'|'Done'",
		},
		"a gap among words": {
			content: "project,owner\nAster,Kim\n\nBirch,Lee\nCedar,Kim\n",
			want:    "project|owner / 'Aster'|'Kim' / 'Birch'|'Lee' / 'Cedar'|'Kim'",
		},
		"infinity is no name":   {content: "a,b\nx,inf\ny,2\n", want: "a|b / 'x'|9.0e+999 / 'y'|2.0"},
		"a stray word":          {content: "a,b\nx,1\ny,tbd\nz,2\n", want: "a|b / 'x'|'1' / 'y'|'tbd' / 'z'|'2'"},
		"two rows":              {content: "Project,Effort,,Cost,\n,Plan,Actual,Plan,Actual\na,1,2,3,4\n", want: joined, note: "join"},
		"two rows and a title":  {content: "Report,,,,\n,Effort,,Cost,\nProject,Plan,Actual,Plan,Actual\na,1,2,3,4\n", want: joined},
		"groups written in all": {content: "Project,Effort,Effort,Cost,Cost\nProject,Plan,Actual,Plan,Actual\na,1,2,3,4\n", want: joined},
		"years below groups":    {content: "Team,Effort,\n,2023,2024\na,1,2\n", want: "Team|Effort_2023|Effort_2024 / 'a'|1|2"},
	})
}

func TestTotals(t *testing.T) {
	const levels, rows = "level,weight\nSimple,5\nComplex,15\n", "level|weight / 'Simple'|5 / 'Complex'|15"
	const groups = "team,task,h\nR,a,1\nR,b,2\nR Total,,3\nGo,c,4\nGo Total,,4\nGrand Total,,7\n"
	const grouped = "team|task|h / 'R'|'a'|1 / 'R'|'b'|2 / 'Go'|'c'|4"
	check(t, "x.csv", map[string]example{
		"a level or a mean":    {content: levels + "Average,10\n", want: "error: line 4…[drop line 4…[keep line 4"},
		"a level, as told":     {content: levels + "Average,10\nTotal,30\n", options: options{KeepLines: []int{4}}, want: rows + " / 'Average'|10"},
		"a level seen before":  {content: "a,b\nAverage,10\nSimple,10\nAverage,10\n", want: "a|b / 'Average'|10 / 'Simple'|10 / 'Average'|10"},
		"a level between":      {content: "a,b\nSimple,5\nAverage,10\nComplex,15\n", want: "a|b / 'Simple'|5 / 'Average'|10 / 'Complex'|15"},
		"a mean set apart":     {content: levels + "\nAverage,10\n", want: rows},
		"a mean of many":       {content: "a,b\n" + strings.Repeat("x,1\ny,2\n", 5) + "Mean,1.5\n", want: "a|b" + strings.Repeat(" / 'x'|1 / 'y'|2", 5)},
		"a person":             {content: levels + "Max,2.5\n", want: "level|weight / 'Simple'|5.0 / 'Complex'|15.0 / 'Max'|2.5"},
		"the only row":         {content: "a,b\nAverage,3\n", want: "a|b / 'Average'|3"},
		"a film":               {content: levels + "Total Recall,7\n", want: rows + " / 'Total Recall'|7"},
		"statistics":           {content: levels + "Total,20\nMedian,10\nMax,15\nAverage,10\n", want: rows},
		"statistics, no total": {content: levels + "Median,10\nMin,5\nMax,15\n", want: rows},
		"stale statistics":     {content: levels + "Median,11\nMax,17\n", want: "error: line 4"},
		"unknown statistic":    {content: levels + "Total,20\nRange,10\n", want: "error: line 5…[drop line 5"},
		"subtotals":            {content: groups, want: grouped, note: "subtotals are left out (2 rows"},
		"plain subtotals":      {content: strings.NewReplacer("R Total", "Subtotal", "Go Total", "Subtotal").Replace(groups), want: grouped},
		"stale subtotal":       {content: strings.Replace(groups, ",,3", ",,9", 1), want: "error: line 4…R Total"},
		"group means": {
			content: "year,h\n2023,1\n2023,2\n2023 Average,1.5\n2024,4\n2024 Average,4\nGrand Average,2.33\n",
			want:    "year|h / 2023|1 / 2023|2 / 2024|4",
		},
		"nested subtotals": {content: "a,b,h\nE,R,1\n,R Total,1\nE,Go,2\n,Go Total,2\nE Total,,3\n" +
			"W,R,4\n,R Total,4\nW,C,1\n,C Total,1\nW Total,,5\nGrand Total,,8\n",
			want: "a|b|h / 'E'|'R'|1 / 'E'|'Go'|2 / 'W'|'R'|4 / 'W'|'C'|1"},
		"a group called Average": {
			content: "a,h\nSimple,1\nSimple Total,1\nAverage,1\nAverage,3\nAverage Total,4\nGrand Total,5\n",
			want:    "a|h / 'Simple'|1 / 'Average'|1 / 'Average'|3",
		},
		"sums without a label": {content: "a,b\nx,1\ny,2\nz,4\n,7\n", want: "error: line 5…[drop line 5"},
	})
}

func TestStrayQuotes(t *testing.T) {
	const inches = "part\tsize\tn\na\t\"5\t1\nb\t4\t2\nc\t3\"\t3\n"
	check(t, "x.csv", map[string]example{
		"tabs":      {content: inches, want: "error: line 2…line 4…[quotes none"},
		"commas":    {content: "a,b\n1,\"\n2,\"\n", want: "error: line 2…[quotes none"},
		"as text":   {content: inches, options: options{Quotes: delimited.None}, want: `part|size|n / 'a'|'"5'|1 / 'b'|'4'|2 / 'c'|'3"'|3`},
		"as quotes": {content: inches, options: options{Quotes: delimited.Standard}, want: "part|size|n / 'a'|'5\t1\nb\t4\t2\nc\t3'|3"},
		"two lines": {content: "a\tb\n1\t\"x\ny\"\n", want: "a|b / 1|'x\ny'"},
		"address":   {content: "a,b\n1,\"Main St\nAlby, NY\"\n", want: "a|b / 1|'Main St\nAlby, NY'"},
	})
}
