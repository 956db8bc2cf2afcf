data <- simulate_gam(1000)

test_that("a response far from zero loses no digits", {
  fit <- d_bam(y ~ s(x0) + s(x2), data = data)
  shifted <- d_bam(I(y + 1e7) ~ s(x0) + s(x2), data = data)
  expect_equal(shifted$sig2, fit$sig2, tolerance = 1e-6)
  expect_equal(shifted$fitted.values - 1e7, fit$fitted.values, tolerance = 1e-5)
})

test_that("the response's units do not matter", {
  fit <- d_bam(y ~ s(x0) + s(x2), data = data)
  for (unit in c(1e-12, 1e12)) {
    scaled <- d_bam(I(y * unit) ~ s(x0) + s(x2), data = data)
    expect_equal(scaled$fitted.values / unit, fit$fitted.values, tolerance = 1e-4)
  }
})

test_that("a response with almost no noise has its scale estimated", {
  data$exact <- 2 + 3 * data$x0 + 1e-9 * data$z
  fit <- d_bam(exact ~ s(x0), data = data)
  expect_equal(fit$sig2 / sigma(lm(exact ~ x0, data))^2, 1, tolerance = 0.01)
})

test_that("badly scaled parametric columns give the fit of centred ones", {
  data$year <- 1990 + 30 * data$x0
  raw <- d_bam(y ~ year + I(year^2) + I(year^3) + s(x2), data = data)
  expect_same_fit(raw, d_bam(y ~ poly(year, 3) + s(x2), data = data))
  expect_equal(as.vector(predict(raw, data)), raw$linear.predictors, tolerance = 1e-7)
  data$time <- as.POSIXct("2026-01-01", tz = "UTC") + 3600 * data$x1
  expect_same_fit(d_bam(y ~ time + s(x2), data = data), d_bam(y ~ x1 + s(x2), data = data))
})

test_that("huge smoothing parameters leave exactly the null space", {
  fitted <- function(formula, ...) d_bam(formula, data = data, ...)$fitted.values
  line <- unname(fitted.values(lm(y ~ x0, data)))
  expect_equal(fitted(y ~ s(x0, bs = "cr"), sp = 1e17), line, tolerance = 1e-9)
  plane <- unname(fitted.values(lm(y ~ x0 * x2, data)))
  expect_equal(fitted(y ~ te(x0, x2, k = 6), sp = c(1e17, 1e17)), plane, tolerance = 1e-9)
  # One margin's huge parameter must not leak into the others' directions.
  for (formula in c(y ~ te(x0, x1, x2, k = 4), y ~ te(x0, x1, x2, k = 4, bs = "cs"))) {
    expect_equal(
      fitted(formula, sp = c(1, 1e17, 0.1)), fitted(formula, sp = c(1, 1e11, 0.1)),
      tolerance = 1e-6
    )
  }
})

test_that("a smoothing parameter of zero is no penalty", {
  free <- d_bam(y ~ s(x0, bs = "cr") + s(g, bs = "re"), data = data, sp = c(0, 0))
  expect_same_fit(free, d_bam(y ~ g + s(x0, bs = "cr", fx = TRUE), data = data))
})

test_that("aliased columns are dropped", {
  data$twice <- 2 * data$x1
  data$constant <- 0.1
  clean <- d_bam(y ~ x1 + s(x0), data = data)
  aliased <- d_bam(y ~ x1 + twice + constant + s(x0), data = data)
  expect_same_fit(aliased, clean, tolerance = 1e-5)
  expect_identical(aliased$rank, clean$rank)
  expect_identical(unname(coef(aliased)[c("twice", "constant")]), c(0, 0))
  expect_same_fit(d_bam(y ~ x1 + x0 + s(x0), data = data), clean, tolerance = 1e-5)
})

test_that("a column that is constant only in the subsample is kept", {
  data$rare <- seq_len(nrow(data)) == 17
  fit <- d_bam(y ~ rare + x1, data = data, chunk.size = 20)
  expect_equal(coef(fit), coef(lm(y ~ rare + x1, data)))
})

test_that("skewed covariates match bam", {
  data$heavy <- qcauchy(data$x0)
  data$skewed <- exp(4 * qnorm(data$x2) / 3)
  expect_matches_bam(y ~ s(heavy) + s(skewed, bs = "cr"), data = data)
  data$late <- 1.7e9 + data$x0
  expect_matches_bam(y ~ s(late, bs = "cr") + s(I(x2 * 1e-6)), data = data)
})

test_that("separation and the iteration limit are reported", {
  expect_warning(d_bam(x0 > 0.5 ~ x0, binomial(), data), "numerically 0 or 1")
  expect_warning(
    fit <- d_bam(success ~ s(x0), binomial(), data, control = list(maxit = 2)), "did not converge"
  )
  expect_false(fit$converged)
})

test_that("a first step out of the family's range starts again from the null model", {
  data <- withr::with_seed(3, data.frame(x = 1:60, y = rpois(60, 0.2 + (1:60)^2 / 300)))
  expect_error(suppressWarnings(glm(y ~ x, poisson("identity"), data)), "no valid set")
  # The best line has a mean of zero in the first row.
  best <- deviance(glm(y ~ 0 + I(x - 1), poisson("identity"), data[-1, ], start = 1))
  expect_equal(deviance(d_bam(y ~ x, poisson("identity"), data)), best, tolerance = 1e-5)
  expect_refusal(d_bam(y ~ 0 + I(x - 30), poisson("identity"), data), "range of means", "numeric")
})
