# Assembles the core's results into the list that mgcv's methods expect.

assemble_bam <- function(fit, rows, response, model, settings) {
  estimates <- coefficient_fields(fit, model)
  n <- response$observations
  free <- ncol(model$parameters$links) > 0
  scale <- if (free) fit$reml$scale else fit$posterior$scale
  aic <- family_aic(response, fit$rows, scale)
  method <- if (free) "fREML" else "REML"
  result <- c(
    estimates, smoothing_fields(fit, model$parameters), row_fields(fit$rows, response),
    structure_fields(rows, model),
    list(
      sig2 = scale, scale = scale, scale.estimated = settings$scale == 0, family = response$family,
      df.null = n, df.residual = n - sum(estimates$edf), aic = aic + 2 * sum(estimates$edf),
      rank = fit$rank, method = method, optimizer = c("perf", "newton"),
      gcv.ubre = stats::setNames(reml_score(fit, response, model, aic, settings$gamma), method),
      iter = fit$iterations, converged = fit$converged, boundary = FALSE, data = NA,
      control = settings$control, AR1.rho = 0, backend = fit$backend,
      # gpublas loads mgcv only at need. R loads a namespace with any saved object that refers to
      # it, so a fit that is read from a file finds its methods.
      namespace = asNamespace("mgcv")
    )
  )
  structure(Filter(Negate(is.null), result), class = c("d_bam", "bam", "gam", "glm", "lm"))
}

# Beyond the linear model, the working model's likelihood gives way to that of the data.
reml_score <- function(fit, response, model, aic, gamma) {
  working <- is_linear(response$family) || !is.finite(aic)
  score <- if (working) fit$reml$value else aic / (2 * gamma) + fit$reml$prior_part
  score + sum(log(abs(diag(model$parametric$orthogonaliser %||% diag(0)))))
}

# The covariance of the free log smoothing parameters. Flat directions have no variance.
parameter_covariance <- function(hessian, count) {
  if (count == 0) {
    return(matrix(0, 0, 0))
  }
  parts <- eigen(hessian, symmetric = TRUE)
  curved <- parts$values > 0
  crossprod(t(parts$vectors[seq_len(count), curved, drop = FALSE]) / sqrt(parts$values[curved]))
}

coefficient_fields <- function(fit, model) {
  posterior <- fit$posterior
  links <- model$parameters$links[model$parameters$active, , drop = FALSE]
  fields <- list(
    coefficients = fit$coefficients, Vp = posterior$bayesian, Ve = posterior$frequentist,
    R = posterior$root, db.drho = posterior$sensitivity %*% links,
    V.sp = parameter_covariance(fit$reml$hessian, ncol(links))
  )
  fields <- undo_orthogonalisation(fields, model$parametric)
  names(fields$coefficients) <- model$names
  fields$edf <- stats::setNames(posterior$edf, model$names)
  fields$edf1 <- posterior$edf1
  if (ncol(links) == 0) {
    return(fields[setdiff(names(fields), c("db.drho", "V.sp"))])
  }
  # To first order, uncertain smoothing parameters add J V J' to the covariance.
  spread <- fields$db.drho %*% fields$V.sp
  fields$Vc <- fields$Vp + tcrossprod(spread, fields$db.drho)
  pulled <- crossprod(fields$R, fields$R %*% fields$db.drho)
  edf2 <- posterior$edf + rowSums(spread * pulled) / posterior$scale
  fields$edf2 <- if (sum(edf2) > sum(fields$edf1)) fields$edf1 else edf2
  fields
}

# The core's coefficients for the dense parametric columns are U times the user's.
undo_orthogonalisation <- function(fields, parametric) {
  u <- parametric$orthogonaliser
  if (is.null(u)) {
    return(fields)
  }
  dense <- parametric$dense_columns
  fields$coefficients[dense] <- backsolve(u, fields$coefficients[dense])
  fields$db.drho[dense, ] <- backsolve(u, fields$db.drho[dense, , drop = FALSE])
  fields$R[, dense] <- fields$R[, dense, drop = FALSE] %*% u
  for (name in c("Vp", "Ve")) {
    lines <- backsolve(u, fields[[name]][dense, , drop = FALSE])
    corner <- backsolve(u, t(lines[, dense, drop = FALSE]))
    lines[, dense] <- (corner + t(corner)) / 2
    fields[[name]][dense, ] <- lines
    fields[[name]][, dense] <- t(lines)
  }
  fields
}

smoothing_fields <- function(fit, parameters) {
  reml <- fit$reml
  free <- reml$parameters[seq_len(ncol(parameters$links))]
  full <- exp(drop(parameters$links %*% free) + parameters$offsets) * parameters$active
  outcome <- if (fit$converged) "full convergence" else "iteration limit reached"
  list(
    sp = stats::setNames(exp(free), parameters$free_names),
    full.sp = if (!identical(full, exp(free))) stats::setNames(full, parameters$names),
    outer.info = list(conv = outcome, iter = reml$steps, grad = reml$gradient, hess = reml$hessian),
    mgcv.conv = list(iter = reml$steps, message = outcome)
  )
}

row_fields <- function(rows, response) {
  n <- length(response$y)
  list(
    y = response$y, prior.weights = response$weights %||% rep(1, n),
    offset = response$offset %||% numeric(n), weights = rows$weights, linear.predictors = rows$eta,
    fitted.values = rows$means, residuals = rows$residuals, deviance = rows$deviance,
    null.deviance = rows$null_deviance
  )
}

# As in mgcv, formulas lose their environment, which would keep the caller's data in a saved fit.
structure_fields <- function(rows, model) {
  detached <- function(formula) `environment<-`(formula, globalenv())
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
