# Usage: Rscript peers/mgcv.R JOB MODEL ROWS THREADS LIMIT
suppressMessages(library(mgcv))
source("gam-models.R")
arguments <- commandArgs(trailingOnly = TRUE)
threads <- as.integer(arguments[4])
invisible(bam(dist ~ s(speed), data = cars, discrete = TRUE, nthreads = threads))
model <- gam_model(arguments[2], as.double(arguments[3]))
job <- gam_job(arguments[1], model, list(bam = bam, gam = gam), threads)
# The least that the job will have taken if the process is stopped at its limit.
cat(sprintf("case,mgcv unfinished,%g,NA\n", as.double(arguments[5]) - proc.time()[[3]] - 1))
flush(stdout())
timed <- time_gam_job(job)
cat(sprintf("case,mgcv %s,%g,%.12g\n", arguments[1], timed$seconds, timed$value))
