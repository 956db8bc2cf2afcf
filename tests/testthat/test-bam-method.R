skip_on_cran()
data <- simulate_gam(800, seed = 4)
smooths <- ~ poly(x1, 2) + s(x0, bs = "cr") + s(x2, bs = "cr", k = 8) + s(g, bs = "re")

# The likelihood scores of a linear model are right in mgcv 1.8, and those of others in 1.9-4.
expect_same_score <- function(fit, reference) {
  linear <- fit$family$family == "gaussian"
  current <- packageVersion("mgcv") >= "1.9-4"
  if (fit$optimizer[1] == "magic" || (linear != current && is.finite(fit$aic))) {
    testthat::expect_equal(c(fit$gcv.ubre), c(reference$gcv.ubre), tolerance = 1e-4)
  }
}

for (method in c("REML", "ML", "GCV.Cp")) {
  test_that(paste(method, "gives bam's fit"), {
    for (family in c("gaussian", "poisson", "quasipoisson")) {
      formula <- update(smooths, if (family == "gaussian") y ~ . else count ~ .)
      fit <- d_bam(formula, family, data, method = method)
      reference <- mgcv::bam(formula, family, data, method = method)
      expect_true(fit$converged)
      expect_identical(fit$method, reference$method)
      expect_same_score(fit, reference)
      for (name in c("linear.predictors", "edf", "sig2", "Vp", "Vc", "edf2", "aic")) {
        expect_equal(
          fit[[name]], reference[[name]],
          tolerance = 5e-3, ignore_attr = TRUE, label = paste(family, name)
        )
      }
      expect_equal(summary(fit)$s.table, summary(reference)$s.table, tolerance = 5e-3)
    }
  })

  test_that(paste(method, "takes gamma, min.sp and penalties that do not commute"), {
    compare <- function(...) {
      fit <- d_bam(data = data, method = method, ...)
      reference <- mgcv::bam(data = data, method = method, ...)
      expect_same_score(fit, reference)
      expect_same_fit(fit, reference, 3e-3)
    }
    compare(y ~ s(x0) + s(x2), gamma = 1.5)
    compare(y ~ s(x0) + s(x2), min.sp = c(0.01, 0.5))
    compare(y ~ s(x0) + s(x2, bs = "ad", k = 15, m = 3))
  })
}

test_that("the gradient and Hessian of each criterion are those of its values", {
  formula <- y ~ x1 + s(x0, bs = "cr") + te(x2, x3, bs = "cs", k = 4)
  for (method in c("ML", "GCV.Cp")) {
    # One iteration of a reweighted fit stops at its starting parameters.
    at <- function(log_sp) {
      suppressWarnings(d_bam(
        formula, quasi(), data,
        method = method, min.sp = c(0, 2, 0), in.out = list(sp = exp(log_sp), scale = 0.5),
        control = list(maxit = 1)
      ))
    }
    value <- function(fit) if (method == "ML") fit$gcv.ubre else 400 * log(fit$gcv.ubre)
    steps <- lapply(
      1:3, function(k) lapply(c(-1e-4, 1e-4), function(h) at(c(3, 1, 2) + h * (1:3 == k)))
    )
    slopes <- function(part) {
      sapply(steps, function(pair) (part(pair[[2]]) - part(pair[[1]])) / 2e-4)
    }
    centre <- at(c(3, 1, 2))$outer.info
    expect_equal(centre$grad[1:3], unname(slopes(value)), tolerance = 1e-6)
    expect_equal(
      centre$hess[1:3, 1:3], slopes(function(fit) fit$outer.info$grad[1:3]), tolerance = 1e-6
    )
  }
})

test_that("min.sp bounds a parameter that is fixed at zero, and fREML ignores it", {
  fit <- function(...) d_bam(y ~ s(x0) + s(x2), data = data, ...)
  expect_same_fit(
    fit(method = "REML", sp = c(0, -1), min.sp = c(3, 0)), fit(method = "REML", sp = c(3, -1))
  )
  expect_warning(ignored <- fit(min.sp = c(100, 100)), "ignores `min.sp`")
  expect_same_fit(ignored, fit())
  expect_refusal(fit(method = "ML", min.sp = 1), "`min.sp` must be .* length 2")
  expect_refusal(fit(method = "ML", min.sp = c(1, -1)), "`min.sp` must be at least 0")
  expect_refusal(fit(method = "reml"), "`method` must be one of")
})
