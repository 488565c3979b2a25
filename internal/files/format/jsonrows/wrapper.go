package jsonrows

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// open finds the table in a file that is one object: under a key, as in an API's
// {"issues": [...]}, or in one of the layouts that pandas writes. It returns
// false for an object that is itself a row.
func (r *Reader) open(object gjson.Result) (wrapped bool, err error) {
	if data := object.Get("data"); data.IsArray() && object.Get("columns").IsArray() && r.name(object.Get("columns")) {
		r.pending = data.Array()
		return true, nil
	}
	var keys, tables []string
	var members []gjson.Result
	nested := true
	object.ForEach(func(key, value gjson.Result) bool {
		keys, members, nested = append(keys, key.Str), append(members, value), nested && value.Type == gjson.JSON
		if value.IsArray() && value.Get("0").IsObject() {
			tables, r.pending = append(tables, key.Str), value.Array()
		}
		return true
	})
	switch {
	case len(tables) > 1:
		return false, fmt.Errorf("it holds several tables, under the keys %s; import one, as in jq .%s FILE | reckon import DB -", strings.Join(tables, ", "), tables[0])
	case len(tables) == 1:
		r.notes = append(r.notes, fmt.Sprintf("the rows are those under the key %q; --format jsonl reads the whole object as one row", tables[0]))
		return true, nil
	case !nested || len(keys) == 0:
		return false, nil
	}
	if first := members[0].Get("@keys.0").Str; members[0].IsObject() && strings.Trim(first, "0123456789") != "" {
		r.notes = append(r.notes, `each key of the outer object is a row, named in the column "key"`)
		for i, member := range members {
			key, _ := json.Marshal(keys[i])
			rest := strings.TrimSpace(member.Raw[1:])
			if !member.IsObject() {
				return false, fmt.Errorf("the key %s holds no object, unlike the first; a table is an array of objects", key)
			}
			r.pending = append(r.pending, gjson.Parse(`{"key":`+string(key)+","+rest))
		}
		return true, nil
	}
	r.notes = append(r.notes, "each key of the outer object is a column")
	return true, r.transpose(keys, members)
}

// transpose turns columns, each an array or an object by row label, into rows.
func (r *Reader) transpose(names []string, columns []gjson.Result) error {
	if len(names) > maxKeys {
		return fmt.Errorf("more than %d different keys; a table is an array of objects", maxKeys)
	}
	var rows [][]byte
	var labels []string
	for i, column := range columns {
		r.add(names[i])
		n, aligned := 0, true
		column.ForEach(func(label, value gjson.Result) bool {
			if i == 0 {
				rows, labels = append(rows, []byte("["+value.Raw)), append(labels, label.Str)
			} else if aligned = n < len(rows) && labels[n] == label.Str; aligned {
				rows[n] = append(append(rows[n], ','), value.Raw...)
			}
			n++
			return aligned
		})
		if !aligned || n != len(rows) {
			return fmt.Errorf("the columns %q and %q do not hold the same rows; a table is an array of objects", names[0], names[i])
		}
	}
	for _, row := range rows {
		r.pending = append(r.pending, gjson.Parse(string(row)+"]"))
	}
	return nil
}
