package tabular_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func reference(t *testing.T, folder, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(sqltest.Reference(t, folder), pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in %s: %v", pattern, folder, err)
	}
	return paths
}

func decode[T any](t *testing.T, path string) (value T) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestReferenceCases(t *testing.T) {
	type table struct {
		Columns  []string
		Rows     [][]any
		Mentions []string `json:"error_mentions"`
	}
	for _, path := range append(reference(t, "import/cases", "*.expected.json"), reference(t, "import/public", "*/*.expected.json")...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var o options
			stem, encoded := strings.CutSuffix(strings.TrimSuffix(path, ".expected.json"), ".with-encoding")
			if encoded {
				o.Encoding = "windows-1252"
			}
			files, _ := filepath.Glob(stem + ".[acx]*")
			rows, err := tabular.ReadFile(t.Context(), files[0], o)
			want := decode[table](t, path)
			for _, part := range want.Mentions {
				if err == nil || !strings.Contains(err.Error(), strings.TrimPrefix(part, "--")) {
					t.Errorf("got the error %v, want one with %q", err, part)
				}
			}
			if want.Mentions != nil {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			got := table{Rows: [][]any{}}
			for _, c := range rows.Columns {
				got.Columns = append(got.Columns, c.Name)
			}
			for _, row := range rows.Values {
				cells := make([]any, len(row))
				for i, v := range row {
					if v.IsNumber() {
						cells[i] = v.Float()
					} else if v.Kind == host.KindText {
						cells[i] = v.Bytes()
					}
				}
				got.Rows = append(got.Rows, cells)
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got  %#v\nwant %#v", got, want)
			}
		})
	}
}

func TestCSVSpectrum(t *testing.T) {
	for _, path := range reference(t, "import/public/csv-spectrum", "csvs/*.csv") {
		want := decode[[]map[string]string](t, filepath.Join(path, "../../json", strings.TrimSuffix(filepath.Base(path), "csv")+"json"))
		rows, err := tabular.ReadFile(t.Context(), path, options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []map[string]string
		for _, row := range rows.Values {
			record := map[string]string{}
			for i, v := range row {
				record[rows.Columns[i].Name] = v.String()
			}
			got = append(got, record)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

// Types are spelled by their first letters, with c for a nominal.
func TestRawFiles(t *testing.T) {
	for name, want := range map[string]struct {
		rows  int
		types string
	}{
		"Desharnais.csv":    {81, "iiiiiiiiiiiii"},
		"Sip-task-info.csv": {12299, "itiiiitttttrrirrr"},
		"UCP_Dataset.csv":   {71, "iiiiiiiiirrrittttt"},
		"china.arff":        {499, "iiiiiiiiiirrrriirii"},
		"est-act-dates.csv": {12299, "iddd"},
		"kitchenham.arff":   {145, "tccdiirdic"},
		"nasa93.arff":       {93, "icccciccccccccccccccccrr"},
		"story-info.csv":    {626, "rrrriiiitt"},
	} {
		var o options
		if name == "Sip-task-info.csv" {
			o.Encoding = "windows-1252"
		}
		rows, err := tabular.ReadFile(t.Context(), sqltest.Reference(t, "raw/"+name), o)
		if err != nil {
			t.Fatal(err)
		}
		types := ""
		for _, c := range rows.Columns {
			types += map[cell.Type]string{cell.Integer: "i", cell.Real: "r", cell.Dates: "d", cell.Text: "t", cell.Nominal: "c"}[c.Type]
		}
		if len(rows.Values) != want.rows || types != want.types {
			t.Errorf("%s: got %d rows of %s, want %v", name, len(rows.Values), types, want)
		}
	}
}
