# Usage: Rscript peers/bam.R CASE MODEL ROWS THREADS
# Prints the median time of up to 3 fits, stopping after 15 seconds.
source("gam-models.R")
arguments <- commandArgs(trailingOnly = TRUE)
model <- gam_model(arguments[2], as.double(arguments[3]))
threads <- as.integer(arguments[4])
invisible(mgcv::bam(dist ~ s(speed), data = cars, discrete = TRUE, nthreads = threads))

seconds <- numeric()
while (length(seconds) < 3 && sum(seconds) < 15) {
  seconds <- c(seconds, system.time(
    fit <- mgcv::bam(model$formula, model$family, model$data, discrete = TRUE, nthreads = threads)
  )[["elapsed"]])
}
cat(sprintf("%s,discrete bam,%g,%.12g\n", arguments[1], median(seconds), fit$deviance))
