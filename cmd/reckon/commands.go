package main

import "github.com/urfave/cli/v2"

// commands lists the commands in the order that --help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		// From an export to a plan.
		forecastCommand(),

		// Files in and out.
		importCommand(),
		exportCommand(),

		// Reports.
		reportCommand(),
		checkCommand(),

		// The time log.
		pspCommand(),

		// The tour.
		demoCommand(),
	}
}
