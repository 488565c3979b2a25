# Times R's scatter plot on logarithmic axes, with its cheapest mark, as svg or png.
d <- read.csv(commandArgs(TRUE)[1])
path <- tempfile()
took <- system.time({
  if (commandArgs(TRUE)[2] == "svg") svg(path) else png(path, width = 720, height = 480)
  plot(d$a, d$y, log = "xy", pch = ".")
  dev.off()
})
cat("seconds", took[["elapsed"]], sprintf("(%.2f MB)", file.size(path) / 1e6), "\n")
