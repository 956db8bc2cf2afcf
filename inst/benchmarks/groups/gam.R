# The whole call of the exact d_bam(), against bam(discrete = TRUE) on as many threads. bam rounds
# the covariates, so the fits are compared by their deviance.
source("gam-models.R", local = TRUE)
deviance <- NULL
cases <- list(flights = list("flights", 0), `panel 1e6` = list("panel", 1e6))

do.call(rbind, Map(names(cases), cases, f = function(case, arguments) {
  model <- do.call(gam_model, arguments)
  run <- function() d_bam(model$formula, model$family, model$data)
  message(case, ", first call: ", signif(elapsed(function() deviance <<- run()$deviance), 3), " s")
  message(case, ", peak back-end memory so far: ", signif(d_memory()$peak / 2^20, 3), " MiB")
  # One BLAS thread is bam's fastest setting, and can be chosen only when R starts.
  peers <- withr::with_envvar(
    c(OPENBLAS_NUM_THREADS = 1),
    read_peer("Rscript", c("peers/bam.R", shQuote(case), unlist(arguments), d_threads()))
  )
  against(peers, case, run, deviance, target = 5, tolerance = 1e-3)
}))
