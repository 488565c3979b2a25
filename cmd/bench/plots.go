package main

func init() {
	const points = "SELECT writefile('{dir}/plot.svg', data_plot('t', '{x: a, y: y, log: true}'))"
	base := []command{rScript("R, SVG", "grDevices", "plot.R", "svg"), rScript("R, PNG", "grDevices", "plot.R", "png")}
	page := command{name: "reckon", args: []string{"{reckon}", "report", "{db}", "m", "{dir}/report.html"}}
	const saved = "SELECT model_save('m', m5p_fit('t', 'y'))"
	jobs = append(jobs,
		job{name: "data_plot, scatter", data: projects(10_000), timed: query(points), peers: base},
		job{name: "data_plot, scatter", data: projects(1_000_000), timed: query(points), peers: base},
		job{name: "data_plot, grid", data: projects(1_000_000), timed: query("SELECT length(data_plot('t'))")},
		job{name: "report", data: projects(10_000), setup: saved, timed: page},
	)
}
