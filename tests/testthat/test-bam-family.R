skip_on_cran()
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

test_that("the other families of glm() are compiled, and match bam", {
  data$positive <- data$size + 2
  cases <- list(
    size = Gamma("log"), positive = Gamma(), size = inverse.gaussian("log"),
    positive = inverse.gaussian(), count = quasipoisson(), success = quasibinomial(),
    size = quasi(power(1 / 3), "mu^2"), count = quasi("log", "mu"), y = quasi(),
    success = quasi("logit", "mu(1-mu)"), size = quasi("log", "mu^3")
  )
  for (k in seq_along(cases)) {
    formula <- reformulate(c("s(x0, bs = 'cr')", "s(x2, bs = 'cr')"), names(cases)[k])
    expect_false(is.null(compiled_family(cases[[k]])))
    both <- expect_matches_bam(formula, family = cases[[k]], data = data, weights = w)
    for (field in c("aic", "deviance", "null.deviance", "residuals")) {
      expect_equal(both$fit[[field]], both$reference[[field]], tolerance = 1e-3, label = field)
    }
  }
})

test_that("an edited family or link runs through its R functions", {
  edited <- poisson()
  edited$variance <- function(mu) mu + mu^2 / 2
  expect_matches_bam(count ~ s(x0), family = edited, data = data)
  shifted <- poisson()
  shifted$linkfun <- function(mu) log(mu) + 1
  shifted$linkinv <- shifted$mu.eta <- function(eta) exp(eta - 1)
  expect_equal(
    d_bam(count ~ s(x0), shifted, data)$linear.predictors,
    d_bam(count ~ s(x0), poisson(), data)$linear.predictors + 1,
    tolerance = 1e-6
  )
})

data <- with_extended_responses(data)

test_that("families with fixed parameters match bam", {
  expect_matches_bam(clumped ~ x1 + s(x0), family = mgcv::negbin(2), data = data)
  expect_matches_bam(rain ~ x1 + s(x0), family = mgcv::Tweedie(1.4, power(0)), data = data)
  expect_matches_bam(clumped ~ x1 + s(x0), family = mgcv::nb(2), data = data)
})

for (response in names(extended_families)) {
  family <- extended_families[[response]]
  formula <- reformulate(c("s(x1, bs = 'cr')", "s(x0)"), response)

  test_that(paste("parameters are estimated as bam does for", family()$family), {
    # Older versions of bam estimate the scale of tw() in another way.
    skip_if(response == "rain" && packageVersion("mgcv") < "1.9-4")
    fit <- d_bam(formula, family(), data)
    # At this tolerance, rounding can make bam warn that a step of its own has failed.
    reference <- suppressWarnings(withr::with_package(
      "mgcv", bam(formula, family(), data, control = list(epsilon = 1e-10))
    ))
    se <- predict(reference, se.fit = TRUE)$se.fit
    expect_lt(max(abs(fit$linear.predictors - reference$linear.predictors) / se), 0.01)
    expect_equal(fit$family$getTheta(TRUE), reference$family$getTheta(TRUE), tolerance = 1e-4)
    expect_identical(fit$family$family, reference$family$family)
    for (field in c("sig2", "deviance", "null.deviance", "residuals", "aic", "Vp")) {
      expect_equal(fit[[field]], reference[[field]], tolerance = 2e-3, label = field)
    }
    expect_equal(summary(fit)$s.table[, 1:2], summary(reference)$s.table[, 1:2], tolerance = 0.01)
    expect_equal(
      predict(fit, data[1:9, ], type = "response"),
      predict(reference, data[1:9, ], type = "response"),
      tolerance = 1e-3
    )
  })

  test_that(paste("the compiled form agrees with mgcv's R functions for", family()$family), {
    edited <- family()
    body(edited$ls) <- call("(", body(edited$ls))
    expect_null(compiled_family(edited))
    expect_false(is.null(compiled_family(family())))
    fits <- lapply(list(family(), edited), function(family) {
      d_bam(update(formula, ~ . + offset(x3 / 10)), family, data, control = list(epsilon = 1e-10))
    })
    expect_same_fit(fits[[1]], fits[[2]], 1e-4)
    expect_equal(fits[[1]]$aic, fits[[2]]$aic, tolerance = 1e-5)
  })

  test_that(paste("a whole weight repeats its row for", family()$family), {
    parametric <- reformulate(c("x1", "poly(x0, 2, raw = TRUE)"), response)
    # The scale of tw() counts rows and not weights.
    fit <- function(...) d_bam(parametric, family(), scale = 1, ...)
    weighted <- fit(data = data, weights = w - 1)
    repeated <- fit(data = data[rep(1:1000, data$w - 1), ])
    for (field in c("coefficients", "deviance", "null.deviance", "aic")) {
      expect_equal(weighted[[field]], repeated[[field]], tolerance = 1e-4, label = field)
    }
  })
}

test_that("the Tweedie likelihood is right where its series is long", {
  data$large <- withr::with_seed(1, mgcv::rTweedie(3 * data$mean, p = 1.2, phi = 0.01))
  fit <- d_bam(large ~ x1 + s(x0), mgcv::tw(), data)
  expect_lt(fit$iter, 30)
  expected <- mgcv::ldTweedie(fit$y, fitted(fit), fit$family$getTheta(TRUE), fit$sig2)[, 1]
  expect_equal(fit$aic, 2 * (sum(fit$edf) + 1 - sum(expected)))
})

test_that("responses that a family cannot take are named", {
  expect_refusal(d_bam(count ~ x0, mgcv::ocat(R = 4), data), "`count` must be from 1 to 4")
  expect_refusal(d_bam(I(1 + x1) ~ x0, mgcv::ocat(R = 4), data), "must be whole numbers")
  expect_refusal(d_bam(f ~ x0, mgcv::ocat(R = 3), data), "`f` must be a numeric vector")
  expect_refusal(d_bam(success ~ x0, mgcv::ziP(), data), "no count above 1")
  expect_refusal(d_bam(count ~ x0, Gamma(), data), "`count` must be positive")
  expect_refusal(d_bam(size ~ x0, mgcv::betar(), data), "`size` must be from 0 to 1")
  expect_refusal(d_bam(y ~ x0, mgcv::tw(), data), "`y` must be at least 0")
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
