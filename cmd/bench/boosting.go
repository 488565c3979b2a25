package main

func init() {
	const hundredTrees = "SELECT model_save('m', boost_fit('t', 'y', '{trees: 100, leaves_per_tree: 31}'))"
	const trainingError = "SELECT printf('(training MAE %.0f)', mae(actual, prediction)) FROM predict_rows('m', 't')"
	lightGBM := func(step string) []command {
		return []command{pythonScript("LightGBM", "lightgbm, pandas", "boosting.py", "lightgbm", step)}
	}
	catBoost := []command{pythonScript("CatBoost", "catboost, pandas", "boosting.py", "catboost", "fit")}
	jobs = append(jobs,
		job{name: "boost_fit", data: projects(1_000_000), timed: query(hundredTrees), peers: lightGBM("fit"), remark: trainingError},
		job{name: "auto_fit with boosting", data: projects(15_000), timed: fit("auto"), peers: catBoost, remark: trainingError},
		job{name: "predict with 100 boosted trees", data: projects(1_000_000), setup: hundredTrees,
			timed: query("SELECT sum(predict('m', " + pairs + ")) FROM t"), peers: lightGBM("score")},
	)
}
