# d_gam() against gam(), both by REML. gam() gets the threads that were fastest on fewer rows.
source("gam-cases.R", local = TRUE)
on_gpu <- d_info()$backend == "cuda"

best_threads <- function(name, rows, peer) {
  root <- floor(sqrt(d_threads()))
  splits <- unique(list(c(d_threads(), 1), c(1, d_threads()), c(root, 1)))
  seconds <- vapply(splits, function(split) peer("gam", name, rows, split, 0)$seconds, 0)
  message(name, ", BLAS x mgcv threads: ", toString(paste(splits, signif(seconds, 3))))
  splits[[which.min(seconds)]]
}

narrow <- best_threads("additive", 4e4, mgcv_peer)
wide <- best_threads("spacetime", 2000, mgcv_peer)
rbind(
  gam_cases(
    c("additive", "panel", "spacetime", "additive"), c(1e6, 2e4, 2e4, 400), "gam", "gam",
    c(rep(if (on_gpu) 100 else 10, 3), 1),
    limit = c(if (on_gpu) 70 else 0, 120, 120, 0), threads = list(narrow, wide, wide, c(1, 1))
  ),
  if (on_gpu) {
    model <- models$gam_model("panel", 1e7)
    seconds <- elapsed(models$gam_job("gam", model, fitters, d_threads()))
    result_row("panel 1e7 gam", seconds, "allowance", 30, 1, NA, NA)
  }
)
