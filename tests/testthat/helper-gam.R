# Fits the same call with mgcv::gam() and d_gam(), and holds them to the two tiers of
# expect_matches_bam(). Where they end at the same place, the other fields must agree too.
expect_matches_gam <- function(...) {
  arguments <- as.list(match.call(mgcv::gam, sys.call()))[-1]
  envir <- parent.frame()
  fit_by <- function(...) withr::with_package("mgcv", fitter_of(arguments, envir)(...))
  tight <- list(newton = list(conv.tol = 1e-11), epsilon = 1e-10, mgcv.tol = 1e-11)
  reference <- suppressWarnings(fit_by(quote(mgcv::gam), control = tight))
  fit <- fit_by(quote(d_gam))
  errors <- function(fit) mgcv::predict.gam(fit, reference$model, se.fit = TRUE)$se.fit
  se <- pmax(errors(reference), 1e-15)
  distance <- function(fit) max(abs(fit$linear.predictors - reference$linear.predictors) / se)

  testthat::expect_true(fit$converged)
  testthat::expect_identical(names(coef(fit)), names(coef(reference)))
  testthat::expect_identical(fit$method, reference$method)
  if (length(fit$sp) > 0 && is.null(arguments$sp)) {
    testthat::expect_lt(distance(fit_by(quote(d_gam), sp = reference$sp)), 1e-4)
  }
  score <- reference$gcv.ubre[[1]]
  testthat::expect_lte(fit$gcv.ubre[[1]], score + 1e-6 * (abs(score) + 0.1))
  close <- distance(fit) < 0.01 && abs(sum(fit$edf) - sum(reference$edf)) < 0.05
  if (close) {
    testthat::expect_equal(fit$gcv.ubre[[1]], score, tolerance = 1e-5)
    testthat::expect_lt(max(abs(errors(fit) / se - 1)), 0.005)
    for (name in c("sig2", "deviance", "null.deviance", "aic", "hat", "df.null", "residuals")) {
      testthat::expect_equal(
        fit[[name]], reference[[name]], tolerance = 2e-3, ignore_attr = TRUE, label = name
      )
    }
  }
  invisible(list(fit = fit, reference = reference, close = close))
}

# Responses for each of mgcv's extended families.
with_extended_responses <- function(data) {
  withr::local_seed(1)
  n <- nrow(data)
  mean <- exp(sin(pi * data$x0) + data$x1 - 0.5)
  cbind(
    data,
    mean = mean, clumped = rnbinom(n, size = 2, mu = mean),
    rain = mgcv::rTweedie(mean, p = 1.4, phi = 0.8),
    share = rbeta(n, 3 * mean, 4), wild = mean + rt(n, 5) / 2,
    grade = findInterval(2 * log(mean) + rlogis(n), c(-1, 1, 2)) + 1,
    catch = rbinom(n, 1, 1 - exp(-mean / 2)) * qpois(runif(n, dpois(0, 2 * mean)), 2 * mean)
  )
}

extended_families <- list(
  clumped = mgcv::nb, rain = mgcv::tw, share = mgcv::betar, wild = mgcv::scat,
  grade = function() mgcv::ocat(R = 4), catch = mgcv::ziP
)
