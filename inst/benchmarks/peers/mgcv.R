# Usage: Rscript peers/mgcv.R JOB MODEL ROWS THREADS
suppressMessages(library(mgcv))
source("gam-models.R")
arguments <- commandArgs(trailingOnly = TRUE)
threads <- as.integer(arguments[4])
invisible(bam(dist ~ s(speed), data = cars, discrete = TRUE, nthreads = threads))
model <- gam_model(arguments[2], as.double(arguments[3]))
timed <- time_gam_job(gam_job(arguments[1], model, list(bam = bam, gam = gam), threads))
cat(sprintf("case,mgcv %s,%g,%.12g\n", arguments[1], timed$seconds, timed$value))
