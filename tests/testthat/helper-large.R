# Fits whose rows are streamed or on workers, beside the resident fit.

# Leaves this many bytes of the back end's memory, until the caller returns.
local_room <- function(bytes, caller = parent.frame()) {
  gc()
  old <- d_memory_limit(d_memory()$used + bytes)
  withr::defer(d_memory_limit(old), caller)
}

with_room <- function(bytes, code) {
  local_room(bytes)
  code
}

# Stops when the caller returns. The workers take the suite's back end.
local_cluster <- function(count = 2, make = parallel::makePSOCKcluster, caller = parent.frame()) {
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  cluster <- make(count)
  withr::defer(try(parallel::stopCluster(cluster), silent = TRUE), caller)
  cluster
}

# A function that takes nothing along to a worker but these values.
travelling <- function(f, ...) `environment<-`(f, list2env(list(...), parent = globalenv()))

shards_of <- function(cluster, parts) d_shards(cluster, travelling(function(part) part), parts)

whole_fields <- c(
  "coefficients", "Vp", "edf", "sp", "sig2", "deviance", "null.deviance", "aic", "gcv.ubre",
  "df.residual", "iter"
)
per_row_fields <- c("y", "linear.predictors", "residuals", "weights", "std.rsd", "hat")

# `rows` are those of the resident fit that the other one holds.
expect_equal_fits <- function(fit, resident, rows = seq_along(resident$y), tolerance = 1e-8) {
  for (name in whole_fields) {
    testthat::expect_equal(fit[[name]], resident[[name]], tolerance = tolerance, label = name)
  }
  for (name in per_row_fields) {
    testthat::expect_equal(fit[[name]], resident[[name]][rows], tolerance = tolerance, label = name)
  }
  testthat::expect_identical(fit$family$family, resident$family$family)
}

# Every smoothing parameter of its models has a finite optimum, which rounding does not move.
simulate_curves <- function(n) {
  data <- simulate_gam(n, seed = 3)
  data$first <- seq_len(n) %% 1000 == 1 | withr::with_seed(1, runif(n) < 0.01)
  data$y <- data$y + sin(6 * data$x0 * data$x3)
  data
}
