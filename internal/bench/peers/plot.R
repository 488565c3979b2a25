# Times R's scatter plot on logarithmic axes, as a PNG: its SVG of a million
# points is far slower and larger.
d <- read.csv(commandArgs(TRUE)[1])
took <- system.time({
  png(tempfile(), width = 720, height = 480)
  plot(d$a, d$y, log = "xy", pch = ".")
  dev.off()
})
cat("seconds", took[["elapsed"]], "\n")
