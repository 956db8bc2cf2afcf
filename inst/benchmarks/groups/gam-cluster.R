# On the CPU, two workers of one thread against one, and against bam() on two such workers.
source("gam-cases.R", local = TRUE)
model <- models$gam_model("panel", 4e6)

# The MB that one worker is sent, and sends back, in each exchange of a fit.
report_traffic <- function(job) {
  megabytes <- function(x) signif(length(serialize(x[[1]], NULL)) / 1e6, 2)
  report <- bquote(message(
    requests[[1]]$task, ": ", .(megabytes)(requests), " MB, then ", .(megabytes)(returnValue())
  ))
  trace("exchange", exit = report, print = FALSE, where = asNamespace("gpublas"))
  on.exit(untrace("exchange", where = asNamespace("gpublas")))
  job()
}

timed <- lapply(1:2, function(count) {
  job <- models$gam_job("cluster", model, fitters, count)
  on.exit(parallel::stopCluster(environment(job)$workers))
  report_traffic(job) # also starts gpublas and mgcv on the workers
  models$time_gam_job(job)
})
rbind(
  result_row(
    "panel 4e6, 2 workers", timed[[2]]$seconds, "1 worker", timed[[1]]$seconds, 1.6,
    abs(timed[[2]]$value / timed[[1]]$value - 1), 1e-8
  ),
  gam_case("panel", 7e4, "cluster", "cluster", 10, threads = c(1, 2))
)
