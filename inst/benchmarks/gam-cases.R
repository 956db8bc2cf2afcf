# Times whole calls against mgcv's on as many threads.
models <- new.env()
source("gam-models.R", local = models)
fitters <- list(bam = d_bam, gam = d_gam)
first <- system.time(d_bam(dist ~ s(speed), data = cars))[["elapsed"]]
message(sprintf("A first small fit, which loads mgcv and starts the back end: %.3g s", first))

# `threads` are those of BLAS, which can be chosen only when R starts, and those of mgcv.
mgcv_peer <- function(job, name, rows, threads, limit) {
  withr::local_envvar(OPENBLAS_NUM_THREADS = threads[1])
  utils::tail(read_peer("Rscript", c("peers/mgcv.R", job, name, rows, threads[2], limit), limit), 1)
}

# The jobs are those of gam_job(). Rounding moves a fit, so the two results need only be close.
# Discrete bam is fastest with one BLAS thread, and the exact one spends its time in BLAS.
gam_case <- function(name, rows, ours, theirs, target, tolerance = 5e-3, limit = 0,
                     threads = if (theirs == "exact") c(d_threads(), 1) else c(1, d_threads())) {
  job <- models$gam_job(ours, models$gam_model(name, rows), fitters, d_threads())
  timed <- models$time_gam_job(job)
  peer <- mgcv_peer(theirs, name, rows, threads, limit)
  message(sprintf(
    "%s %g %s: %.3g s against %.3g s. Peak back-end memory so far: %.0f MiB", name, rows, ours,
    timed$seconds, peer$seconds, d_memory()$peak / 2^20
  ))
  difference <- abs(timed$value / peer$checksum - 1)
  result_row(
    paste(name, rows, ours), timed$seconds, peer$peer, peer$seconds, target, difference,
    if (is.na(peer$checksum)) NA else tolerance
  )
}

gam_cases <- function(...) do.call(rbind, unname(Map(gam_case, ...)))
