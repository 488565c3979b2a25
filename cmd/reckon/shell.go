package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/internal/console"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/sqlite"
)

func shellFlags() []cli.Flag { return nil }

func runShell(c *cli.Context, _ []flagUse) error {
	return withDatabase(c, c.Args().First(), sqlite.Create, func(db *console.DB) error {
		for _, sql := range c.Args().Tail() {
			err := host.Each(db, sql, nil, func(row []host.Value) error {
				cells := make([]string, len(row))
				for i, v := range row {
					cells[i] = v.String()
				}
				_, err := fmt.Fprintln(c.App.Writer, strings.Join(cells, "|"))
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
