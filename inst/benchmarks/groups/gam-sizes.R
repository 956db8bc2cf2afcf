# The whole call of d_bam() on other sizes and models, on this back end against the CPU back end.
source("gam-models.R", local = TRUE)
models <- c("panel", "panel", "additive", "additive", "aircraft")
rows <- c(1e5, 5e6, 1e3, 1e7, 0)

do.call(rbind, Map(models, rows, f = function(name, n) {
  model <- gam_model(name, n)
  # One timed call, which on the CPU can take many seconds.
  measure <- function() {
    start <- Sys.time()
    fit <- d_bam(model$formula, model$family, model$data)
    list(seconds = as.double(Sys.time() - start, units = "secs"), deviance = fit$deviance)
  }
  if (n == rows[1]) {
    measure()
  }
  ours <- measure()
  old <- d_backend("cpu")
  on.exit(d_backend(old))
  cpu <- measure()
  difference <- abs(ours$deviance / cpu$deviance - 1)
  result_row(paste(name, n), ours$seconds, "CPU back end", cpu$seconds, 0, difference, 1e-7)
}))
