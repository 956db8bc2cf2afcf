# Assembles the core's results into the list that mgcv's methods expect.

assemble_bam <- function(fit, rows, response, model, settings) {
  smoothing <- smoothing_fields(fit, model$parameters)
  estimates <- coefficient_fields(fit, model, settings$method)
  n <- response$observations
  aic <- bam_aic(fit, response, settings$rho, !is.null(rows$frame[["(AR.start)"]]))
  free <- length(smoothing$sp) > 0
  method <- switch(settings$method,
    fREML = if (free) "fREML" else "REML",
    GCV.Cp = if (settings$scale == 0) "GCV" else "UBRE",
    settings$method
  )
  optimizer <- switch(method,
    fREML = c("perf", "newton"),
    GCV = ,
    UBRE = "magic",
    c("outer", "newton")
  )
  score <- criterion_score(fit, response, model, aic, settings)
  result <- c(
    estimates, smoothing, row_fields(fit, response), structure_fields(rows, model),
    list(
      sig2 = fit$scale, scale = fit$scale, scale.estimated = settings$scale == 0,
      family = response$family, df.null = n, df.residual = n - sum(estimates$edf),
      aic = aic + 2 * sum(estimates$edf), std.rsd = fit$rows$whitened,
      rank = fit$rank, method = method, optimizer = optimizer,
      gcv.ubre = stats::setNames(score, if (settings$method == "GCV.Cp") "GCV.Cp" else method),
      iter = fit$iterations, converged = fit$converged, boundary = FALSE, data = NA,
      control = settings$control, AR1.rho = settings$rho, backend = fit$rows$backend,
      # gpublas loads mgcv only at need. R loads a namespace with any saved object that refers to
      # it, so a fit that is read from a file finds its methods.
      namespace = asNamespace("mgcv")
    )
  )
  structure(Filter(Negate(is.null), result), class = c("d_bam", "bam", "gam", "glm", "lm"))
}

# Without its degrees of freedom. As in bam, it counts the first row as the start of a series only
# if `AR.start` is given.
bam_aic <- function(fit, response, rho, marked) {
  rows <- fit$rows
  family_aic(response, rows, fit$scale, rows$squares %||% rows$deviance) -
    2 * whitening_log_det(rho, rows$followers + !marked)
}

# Beyond the linear model, a likelihood score takes the data's likelihood for the working model's.
criterion_score <- function(fit, response, model, aic, settings) {
  if (settings$method == "GCV.Cp") {
    return(fit$search$score)
  }
  score <- if (!is_linear(response$family) && is.finite(aic)) {
    aic / (2 * settings$gamma) + fit$search$prior_part
  } else {
    fit$search$score - whitening_log_det(settings$rho, fit$rows$followers)
  }
  score + orthogonalised_volume(model, settings)
}

# REML integrates over the core's coefficients, and mgcv over the model's.
orthogonalised_volume <- function(model, settings) {
  integrated <- if (settings$method != "ML") model$parametric$orthogonaliser
  sum(log(abs(diag(integrated %||% diag(0)))))
}

smoothing_fields <- function(fit, parameters) {
  search <- fit$search
  free <- search$parameters[seq_len(ncol(parameters$links))]
  full <- exp(drop(parameters$links %*% free) + parameters$offsets) * parameters$active
  full <- full[seq_along(parameters$names)]
  outcome <- if (fit$converged) "full convergence" else "iteration limit reached"
  list(
    sp = stats::setNames(exp(free), parameters$free_names),
    full.sp = if (!identical(full, exp(free))) stats::setNames(full, parameters$names),
    outer.info = list(
      conv = outcome, iter = search$steps, grad = search$gradient, hess = search$hessian
    ),
    mgcv.conv = list(
      iter = search$steps, message = outcome, fully.converged = fit$converged,
      rms.grad = sqrt(mean(search$gradient^2)), hess.pos.def = is_positive(search$hessian)
    )
  )
}

is_positive <- function(x) nrow(x) == 0 || all(eigen(x, TRUE, only.values = TRUE)$values > 0)

row_fields <- function(fit, response) {
  rows <- fit$rows
  n <- length(response$y)
  list(
    y = response$y, prior.weights = response$weights %||% .Call(C_constant_column, 1, n),
    offset = response$offset %||% .Call(C_constant_column, 0, n), weights = rows$weights,
    linear.predictors = rows$eta, fitted.values = rows$means, residuals = rows$residuals,
    deviance = rows$deviance, null.deviance = fit$null_deviance - rows$saturated
  )
}

# As in mgcv, formulas lose their environment, which would keep the caller's data in a saved fit.
structure_fields <- function(rows, model) {
  detached <- function(formula) structure(formula, .Environment = globalenv())
  frame <- rows$frame
  attr(frame, "terms") <- detached(attr(frame, "terms"))
  parametric <- model$parametric
  list(
    model = frame, na.action = attr(frame, "na.action"), terms = attr(frame, "terms"),
    formula = detached(rows$formula), pterms = detached(rows$pterms),
    pred.formula = detached(rows$split$pred.formula), var.summary = rows$summaries,
    smooth = model$smooths, cmX = model$means, nsdf = length(parametric$assign),
    assign = parametric$assign,
    contrasts = parametric$contrasts, xlevels = parametric$xlevels,
    min.edf = length(parametric$assign) + sum(vapply(model$smooths, `[[`, 0, "null.space.dim"))
  )
}
