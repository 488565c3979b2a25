# Times least median of squares on y, and prints the median squared residual.
library(MASS)
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
set.seed(1)
took <- system.time(fit <- lqs(y ~ ., d, method = "lms"))
cat("seconds", took[["elapsed"]], sprintf("(median r² %.0f)", median(residuals(fit)^2)), "\n")
