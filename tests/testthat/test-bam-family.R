data <- simulate_gam(1000, seed = 2)

test_that("other links match bam", {
  for (link in c("probit", "cloglog", "cauchit")) {
    expect_matches_bam(success ~ s(x0, bs = "cr") + x1, family = binomial(link), data = data)
  }
  expect_matches_bam(count ~ s(x0, bs = "cr"), family = poisson("sqrt"), data = data)
  expect_matches_bam(count ~ s(x0, bs = "cr"), family = poisson("identity"), data = data)
  expect_matches_bam(size ~ s(x0, bs = "cr"), family = gaussian("log"), data = data)
  expect_matches_bam(I(size + 5) ~ s(x0, bs = "cr"), family = gaussian("inverse"), data = data)
})

test_that("families that run through their R functions match bam", {
  both <- expect_matches_bam(size ~ s(x0) + s(x2), family = Gamma("log"), data = data, weights = w)
  expect_equal(both$fit$aic, both$reference$aic, tolerance = 1e-4)
  expect_matches_bam(count ~ s(x0) + s(x2), family = quasipoisson(), data = data)
  edited <- poisson()
  edited$variance <- function(mu) mu + mu^2 / 2
  expect_matches_bam(count ~ s(x0), family = edited, data = data)
})

withr::with_seed(1, {
  data$mean <- exp(sin(pi * data$x0) + data$x1 - 0.5)
  data$clumped <- rnbinom(1000, size = 2, mu = data$mean)
  data$rain <- mgcv::rTweedie(data$mean, p = 1.4, phi = 0.8)
  data$share <- rbeta(1000, 3 * data$mean, 4)
  data$wild <- data$mean + rt(1000, 5) / 2
})

test_that("families with fixed parameters match bam", {
  expect_matches_bam(clumped ~ x1 + s(x0), family = mgcv::negbin(2), data = data)
  expect_matches_bam(rain ~ x1 + s(x0), family = mgcv::Tweedie(1.4, power(0)), data = data)
  expect_matches_bam(clumped ~ x1 + s(x0), family = mgcv::nb(2), data = data)
})

test_that("extended families estimate their parameters as bam does", {
  responses <- c(nb = "clumped", tw = "rain", betar = "share", scat = "wild")
  # Older versions of bam estimate the scale of tw() in another way.
  for (name in setdiff(names(responses), if (packageVersion("mgcv") < "1.9-4") "tw")) {
    formula <- reformulate(c("s(x1, bs = 'cr')", "s(x0)", "offset(x3 / 10)"), responses[[name]])
    family <- getExportedValue("mgcv", name)
    fit <- d_bam(formula, family(), data)
    reference <- withr::with_package(
      "mgcv", bam(formula, family(), data, control = list(epsilon = 1e-9))
    )
    se <- predict(reference, se.fit = TRUE)$se.fit
    expect_lt(max(abs(fit$linear.predictors - reference$linear.predictors) / se), 0.01)
    expect_equal(fit$family$getTheta(TRUE), reference$family$getTheta(TRUE), tolerance = 1e-4)
    for (field in c("sig2", "deviance", "null.deviance", "residuals", "aic", "Vp")) {
      expect_equal(fit[[field]], reference[[field]], tolerance = 2e-3, label = paste(name, field))
    }
    expect_equal(summary(fit)$s.table[, 1:2], summary(reference)$s.table[, 1:2], tolerance = 0.01)
  }
})

test_that("one family object serves two independent fits", {
  family <- mgcv::nb()
  first <- d_bam(clumped ~ s(x0), family, data)
  theta <- first$family$getTheta(TRUE)
  # Poisson counts send the parameter towards infinity.
  second <- d_bam(count ~ offset(log(exposure)) + g + x1 + s(x0) + s(x2, by = f) + f, family, data)
  expect_gt(second$family$getTheta(TRUE), 10 * theta)
  expect_identical(c(first$family$getTheta(TRUE), family$getTheta(TRUE)), c(theta, 1))
})
