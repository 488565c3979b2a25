# Times arules' mining of transactions that are already in memory.
suppressMessages(library(arules))
d <- transactions(read.csv(commandArgs(TRUE)[1], colClasses = "factor"))
limits <- list(support = 0.01, confidence = 0.6, minlen = 2, maxlen = 12, maxtime = 0)
took <- system.time(rules <- suppressWarnings(apriori(d, limits, control = list(verbose = FALSE))))
cat("seconds", took[["elapsed"]], sprintf("(%d rules)", length(rules)), "\n")
