# `x3` has no effect and `x1` a linear one, so that some smoothing parameters run to infinity.
simulate_gam <- function(n, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(
    x0 = runif(n), x1 = runif(n), x2 = runif(n), x3 = runif(n), z = rnorm(n, 1),
    f = factor(sample(c("a", "b", "c"), n, TRUE)), g = factor(sample(20, n, TRUE)),
    w = sample(3, n, TRUE), exposure = runif(n, 0.5, 2)
  )
  bump <- dnorm(data$x2, 0.3, 0.12) * as.integer(data$f) / 6
  eta <- sin(pi * data$x0) + data$x1 + bump + rnorm(20, 0, 0.3)[data$g] - 1.3
  cbind(
    data,
    y = eta + rnorm(n, 0, 0.5), count = rpois(n, data$exposure * exp(eta)),
    success = rbinom(n, 1, plogis(eta)), of_five = rbinom(n, 5, plogis(eta)),
    size = rgamma(n, 4, 4 / exp(eta))
  )
}

# The REML criterion of a fit's last working model at other smoothing parameters, in plain R.
working_reml <- function(fit, x, sp) {
  slope <- fit$family$mu.eta(fit$linear.predictors)
  z <- fit$linear.predictors - fit$offset + (fit$y - fit$fitted.values) / slope
  root <- matrix(0, 0, ncol(x))
  log_det <- 0
  for (smooth in Filter(function(smooth) length(smooth$S) > 0, fit$smooth)) {
    roots <- Map(smooth$S, smooth$rank, sp[smooth$first.sp:smooth$last.sp], f = function(s, r, l) {
      sqrt(l) * t(mgcv::mroot(s, rank = r, method = "svd"))
    })
    rank <- qr(Reduce(`+`, lapply(smooth$S, function(s) s / norm(s))), tol = 1e-12)$rank
    parts <- svd(do.call(rbind, roots))
    lines <- matrix(0, rank, ncol(x))
    lines[, smooth$first.para:smooth$last.para] <- (parts$d * t(parts$v))[seq_len(rank), ]
    root <- rbind(root, lines)
    log_det <- log_det + 2 * sum(log(parts$d[seq_len(rank)]))
  }
  decomposition <- qr(rbind(sqrt(fit$weights) * x, root), LAPACK = TRUE)
  rotated <- qr.qty(decomposition, c(sqrt(fit$weights) * z, numeric(nrow(root))))
  rss <- sum(rotated[-seq_len(ncol(x))]^2)
  df <- length(z) - ncol(x) + nrow(root)
  scale <- if (fit$scale.estimated) rss / df else fit$sig2
  log_det_hessian <- 2 * sum(log(abs(diag(qr.R(decomposition)))))
  (rss / scale + df * log(2 * pi * scale) + log_det_hessian - log_det) / 2
}

all_sp <- function(fit) if (is.null(fit$full.sp)) fit$sp else fit$full.sp

# Fits the same call with mgcv::bam() and d_bam(), and holds them to two tiers of agreement, because
# mgcv's own answer moves with its start and its tolerance.
# 1. At mgcv's smoothing parameters, the linear predictor is within 1e-4 standard errors.
# 2. Freely estimated, it is within 0.01 standard errors, the edf within 0.05 and the standard
#    errors within 0.5%; or else the criterion is no worse on mgcv's working model.
expect_matches_bam <- function(...) {
  arguments <- as.list(sys.call())[-1]
  envir <- parent.frame()
  fit_by <- fitter_of(arguments, envir)
  reference <- fit_by(quote(mgcv::bam))
  fit <- fit_by(quote(d_bam))
  x <- mgcv::predict.gam(reference, reference$model, type = "lpmatrix")
  errors <- function(fit) pmax(mgcv::predict.gam(fit, reference$model, se.fit = TRUE)$se.fit, 1e-15)
  se <- errors(reference)
  distance <- function(fit) max(abs(fit$linear.predictors - reference$linear.predictors) / se)

  testthat::expect_true(fit$converged)
  testthat::expect_identical(names(coef(fit)), names(coef(reference)))
  parametric <- reference$sp[!grepl("(", names(reference$sp), fixed = TRUE)]
  own <- unlist(lapply(reference$smooth, `[[`, "sp"))
  sp <- c(-parametric, own[!duplicated(names(own))])
  sp[sp < 0] <- reference$sp
  testthat::expect_lt(distance(if (length(sp) > 0) fit_by(quote(d_bam), sp = sp) else fit), 1e-4)

  close <- distance(fit) < 0.01 && abs(sum(fit$edf) - sum(reference$edf)) < 0.05 &&
    max(abs(errors(fit) / se - 1)) < 0.005
  if (!close) {
    theirs <- working_reml(reference, x, all_sp(reference))
    testthat::expect_lte(working_reml(reference, x, all_sp(fit)), theirs + 1e-6 * abs(theirs))
  }
  invisible(list(fit = fit, reference = reference, close = close))
}

expect_same_fit <- function(fit, other, tolerance = 1e-7) {
  testthat::expect_equal(fit$linear.predictors, c(other$linear.predictors), tolerance = tolerance)
  testthat::expect_equal(sum(fit$edf), sum(other$edf), tolerance = 100 * tolerance)
}

# A function that calls a fitter with these arguments, some of which it may replace.
fitter_of <- function(arguments, envir) {
  function(fitter, ...) {
    call <- as.call(c(fitter, arguments))
    call[names(list(...))] <- list(...)
    eval(call, envir)
  }
}
