package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// column returns the first column of a query, as text.
func (s *Shell) column(sql string, args ...host.Value) (texts []string, err error) {
	err = host.Each(s.db, sql, args, func(row []host.Value) error {
		texts = append(texts, strings.Clone(row[0].String()))
		return nil
	})
	return texts, err
}

// printLines prints the first column of a query, a row to a line.
func (s *Shell) printLines(sql string, args ...host.Value) error {
	return host.Each(s.db, sql, args, func(row []host.Value) error {
		_, err := fmt.Fprintln(s.out(), row[0].Bytes())
		return err
	})
}

// object is a row of sqlite_schema.
type object struct{ database, kind, name, sql string }

// objects returns the schema rows of every database that meet a condition,
// which may name the column "database".
func (s *Shell) objects(condition string, args ...host.Value) ([]object, error) {
	databases, err := s.column("SELECT name FROM pragma_database_list")
	if err != nil {
		return nil, err
	}
	var objects []object
	for _, database := range databases {
		found, err := s.objectsIn(database, condition, args...)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

func (s *Shell) objectsIn(database, condition string, args ...host.Value) ([]object, error) {
	const query = "SELECT type, name, sql FROM (SELECT rowid AS position, %s AS database, * FROM %s.sqlite_schema) WHERE %s ORDER BY position"
	rows, err := host.Query(s.db, fmt.Sprintf(query, host.QuoteText(database), host.QuoteName(database), condition), args...)
	var objects []object
	for _, row := range rows {
		objects = append(objects, object{database, row[0].Bytes(), row[1].Bytes(), row[2].Bytes()})
	}
	return objects, err
}

func (s *Shell) listTables(_ context.Context, args arguments) error {
	return s.listNames("type IN ('table', 'view') AND name NOT LIKE 'sqlite_%' AND name LIKE ?", args.word(0, "%"))
}

func (s *Shell) listIndexes(_ context.Context, args arguments) error {
	// SQLite's own indexes have no SQL.
	whose := "sql NOT NULL"
	if args.has("all") {
		whose = "1"
	} else if args.has("sys") {
		whose = "sql IS NULL"
	}
	return s.listNames("type = 'index' AND (name LIKE '%' || ?1 || '%' OR tbl_name LIKE ?1) AND "+whose, args.word(0, "%"))
}

// listNames prints names down as many columns as fit the screen.
func (s *Shell) listNames(condition, pattern string) error {
	objects, err := s.objects(condition, host.Text(pattern))
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = note.Printable(o.name)
		if o.database != "main" {
			names[i] = o.database + "." + names[i]
		}
	}
	slices.Sort(names)
	display.PrintAcross(s.out(), names, cmp.Or(s.mode.Screen, s.screenWidth()))
	return err
}

func (s *Shell) printSchema(_ context.Context, args arguments) error {
	pattern := args.word(0, "%")
	subject, test := "lower(tbl_name)", ` LIKE ? ESCAPE '\'`
	if strings.Contains(pattern, ".") {
		subject = "lower(database || '.' || tbl_name)"
	}
	if strings.ContainsAny(pattern, "*?[") {
		test = " GLOB ?"
	}
	if args.has("nosys") {
		test += " AND name NOT LIKE 'sqlite_%'"
	}
	objects, err := s.objects("sql NOT NULL AND "+subject+test, host.Text(pattern))
	for _, o := range objects {
		s.printDefinition(o.qualifiedSQL() + s.columnComment(o))
	}
	return err
}

func (o object) prefix() string {
	switch o.database {
	case "main":
		return ""
	case "temp":
		return "temp."
	default:
		return display.Name(o.database) + "."
	}
}

// qualifiedSQL puts the database's name before the object's.
func (o object) qualifiedSQL() string {
	for _, kind := range []string{"TABLE", "INDEX", "UNIQUE INDEX", "VIEW", "TRIGGER", "VIRTUAL TABLE"} {
		if rest, ok := strings.CutPrefix(o.sql, "CREATE "+kind+" "); ok {
			return "CREATE " + kind + " " + o.prefix() + rest
		}
	}
	return o.sql
}

func (o object) virtual() bool { return strings.HasPrefix(o.sql, "CREATE VIRTUAL TABLE") }

// columnComment lists the columns of a view or a virtual table that works.
func (s *Shell) columnComment(o object) string {
	if o.kind != "view" && !o.virtual() {
		return ""
	}
	names, _ := s.column("SELECT name FROM pragma_table_info(?, ?)", host.Text(o.name), host.Text(o.database))
	if len(names) == 0 {
		return ""
	}
	list := o.prefix() + display.Name(o.name) + "(" + display.NameList(names) + ")"
	return "\n/* " + strings.ReplaceAll(list, "*/", "* /") + " */"
}

// printDefinition prints a CREATE statement so that it can be run again.
func (s *Shell) printDefinition(sql string) {
	// A comment at the end would swallow the semicolon.
	var scanned batch
	scanned.add(sql)
	s.out().WriteString(sql + scanned.closer + ";\n")
}
