package schema

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

const createModels = `CREATE TABLE IF NOT EXISTS main.reckon_models (
  name TEXT NOT NULL COLLATE NOCASE,
  version INTEGER NOT NULL,
  kind TEXT NOT NULL,
  created_at TEXT NOT NULL,
  model TEXT NOT NULL,
  PRIMARY KEY (name, version)
)`

// Save appends a version of the named model. One INSERT finds the number and
// writes the row, so the save is whole or absent and joins any transaction.
func Save(conn host.Conn, name, kind, model string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("the name is empty; give the model one")
	}
	err := insert(conn, name, kind, model)
	if host.CodeOf(err) == host.Busy {
		return fmt.Errorf("%w; a statement or transaction that has begun to read cannot wait for the lock, "+
			"unless BEGIN IMMEDIATE comes first", err)
	}
	return err
}

func insert(conn host.Conn, name, kind, model string) error {
	defer conn.SetLastRowid(conn.LastRowid())
	if err := host.Exec(conn, createModels); err != nil {
		return err
	}
	return host.Exec(conn, `INSERT INTO main.reckon_models (name, version, kind, created_at, model)
		SELECT ?1, coalesce(max(version), 0) + 1, ?2, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), ?3
		FROM main.reckon_models WHERE name = ?1`, host.Text(name), host.Text(kind), host.Text(model))
}

// Load returns a version of the named model, or its newest for version 0.
func Load(conn host.Conn, name string, version int64) (string, error) {
	rows, err := host.Query(conn, `SELECT model FROM reckon_models WHERE name = ?1 AND ?2 IN (0, version)
		ORDER BY version DESC LIMIT 1`, host.Text(name), host.Integer(version))
	if len(rows) > 0 {
		return rows[0][0].String(), nil
	}
	if err != nil && !lacksModels(conn) {
		return "", err
	}
	return "", notFound(conn, name, version)
}

// lacksModels reports whether no database of the connection has the table.
func lacksModels(conn host.Conn) bool {
	tables, err := host.Query(conn, "PRAGMA table_list('reckon_models')")
	return err == nil && len(tables) == 0
}

func notFound(conn host.Conn, name string, version int64) error {
	saved, err := host.Query(conn, `SELECT name, max(version) FROM reckon_models GROUP BY name ORDER BY name <> ?1, name LIMIT 20`, host.Text(name))
	if err != nil || len(saved) == 0 {
		return fmt.Errorf("no model is saved as %.60q, and there are no others; save one with model_save", name)
	}
	if strings.EqualFold(saved[0][0].String(), name) {
		return fmt.Errorf("model %s has no version %d; its newest is %s", name, version, saved[0][1])
	}
	names := make([]string, len(saved))
	for i, row := range saved {
		names[i] = row[0].String()
	}
	return fmt.Errorf("no model is saved as %.60q; saved models include %s", name, strings.Join(names, ", "))
}
