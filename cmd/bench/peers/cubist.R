# Times Cubist's fit of a single model to the last column.
suppressMessages(library(Cubist))
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
took <- system.time(cubist(d[-ncol(d)], d[[ncol(d)]]))
cat("seconds", took[["elapsed"]], "\n")
