data <- simulate_gam(900, seed = 6)
data$y <- data$y + withr::with_seed(1, c(arima.sim(list(ar = 0.7), 900)) / 2)
data$first <- seq_len(900) %% 100 == 1
formula <- y ~ x1 + s(x0) + s(x2, by = f, bs = "cr") + s(g, bs = "re")

# Penalised least squares at the fit's smoothing parameters, on rows that are whitened in plain R.
expect_whitened <- function(fit, starts) {
  x <- mgcv::predict.gam(fit, fit$model, type = "lpmatrix")
  slope <- fit$family$mu.eta(fit$linear.predictors)
  rows <- sqrt(fit$weights) * cbind(x, fit$linear.predictors + (fit$y - fit$fitted.values) / slope)
  later <- which(!starts)
  rows[later, ] <- (rows[later, ] - fit$AR1.rho * rows[later - 1, ]) / sqrt(1 - fit$AR1.rho^2)
  sums <- crossprod(rows)
  for (smooth in fit$smooth) {
    own <- smooth$first.para:smooth$last.para
    sums[own, own] <- sums[own, own] + fit$sp[[smooth$first.sp]] * smooth$S[[1]]
  }
  own <- seq_len(ncol(x))
  expect_equal(coef(fit), solve(sums[own, own], sums[own, -own]), tolerance = 1e-5)
  expect_equal(fit$Vp, fit$sig2 * solve(sums[own, own]), tolerance = 5e-3, ignore_attr = TRUE)
}

test_that("AR1 errors match bam", {
  fit <- d_bam(formula, data = data, weights = w, rho = 0.6, AR.start = first)
  reference <- mgcv::bam(formula, data = data, weights = w, rho = 0.6, AR.start = first)
  plain <- list(
    update(fit, AR.start = NULL, rho = -0.3), update(reference, AR.start = NULL, rho = -0.3)
  )
  for (pair in list(list(fit, reference), plain)) {
    for (name in c("linear.predictors", "Vp", "std.rsd", "sig2", "AR1.rho")) {
      expect_equal(pair[[1]][[name]], pair[[2]][[name]], tolerance = 1e-3, label = name)
    }
    expect_equal(pair[[1]]$gcv.ubre, pair[[2]]$gcv.ubre, tolerance = 1e-7)
    expect_lt(abs(AIC(pair[[1]]) - AIC(pair[[2]])), 0.05)
  }
  expect_equal(predict(fit, data[1:3, 1:7]), predict(reference, data[1:3, 1:7]), tolerance = 1e-3)
})

test_that("series may start anywhere among the blocks of rows", {
  # Little memory makes blocks of a few dozen rows.
  local_room(4e5)
  for (share in c(0, 0.5)) {
    data$first <- withr::with_seed(1, c(TRUE, runif(899) < share))
    fit <- d_bam(y ~ s(x0, bs = "cr") + s(g, bs = "re"), data = data, rho = 0.6, AR.start = first)
    expect_whitened(fit, data$first)
  }
})

test_that("a series still starts when its first row is dropped, and ends at a weight of zero", {
  data$y[c(101, 150)] <- NA
  data$w[c(300, 555)] <- 0
  kept <- setdiff(1:900, c(101, 150, 201:210))
  fit <- d_bam(formula, data = data, subset = -(201:210), weights = w, rho = 0.6, AR.start = first)
  expect_whitened(fit, data$first[kept] | kept %in% c(102, 211, 300, 555, 556))
})

test_that("rho applies to other families", {
  fit <- d_bam(update(formula, count ~ .), poisson(), data, rho = 0.4, AR.start = first)
  expect_true(fit$converged)
  expect_whitened(fit, data$first)
})

test_that("daily temperatures in Cairo match bam", {
  cairo <- real_data("cairo")
  formula <- temp ~ s(day.of.year, bs = "cc", k = 20) + s(time, bs = "cr")
  fit <- d_bam(formula, data = cairo, rho = 0.69)
  expect_same_fit(fit, mgcv::bam(formula, data = cairo, rho = 0.69), 1e-4)
})

test_that("bad correlations and starts are named", {
  expect_refusal(d_bam(formula, data = data, rho = 1), "`rho` must be between -1 and 1")
  expect_refusal(d_bam(formula, data = data, rho = 0.5, AR.start = w), "`AR.start` must be")
})
