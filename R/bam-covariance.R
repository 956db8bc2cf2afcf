# A fit's coefficients, their covariances and their degrees of freedom.

coefficient_fields <- function(fit, model, method) {
  posterior <- fit$posterior
  fields <- list(
    coefficients = fit$coefficients, Vp = posterior$bayesian, Ve = posterior$frequentist,
    R = posterior$root, db.drho = posterior$sensitivity
  )
  fields <- undo_orthogonalisation(fields, model$parametric)
  names(fields$coefficients) <- model$names
  fields$edf <- stats::setNames(posterior$edf, model$names)
  fields$edf1 <- posterior$edf1
  # The slopes of an outer search are in all its parameters. That in the scale is zero.
  if (ncol(model$parameters$links) + length(fit$search$theta) == 0 || method == "GCV.Cp") {
    fields$db.drho <- NULL
    return(fields)
  }
  with_smoothing_uncertainty(fields, fit, model, second_order = method != "fREML")
}

# The covariance of the free log smoothing parameters, under a prior of this precision. Without one,
# flat directions have no variance.
parameter_covariance <- function(hessian, count, prior = 0) {
  parts <- eigen(hessian, symmetric = TRUE)
  precisions <- pmax(parts$values, 0) + prior
  curved <- precisions > 0
  crossprod(t(parts$vectors[seq_len(count), curved, drop = FALSE]) / sqrt(precisions[curved]))
}

# To first order, uncertain smoothing parameters add J V J' to the covariance (Wood, Pya and
# Saefken, 2016).
with_smoothing_uncertainty <- function(fields, fit, model, second_order) {
  count <- ncol(fields$db.drho)
  fields$V.sp <- parameter_covariance(fit$search$hessian, count)
  spread <- fields$db.drho %*% fields$V.sp
  local_backend_for(nrow(spread))
  root <- d_setMatrix(fields$R)
  half <- d_gemm(root, fields$db.drho)
  pulled <- taken_back(d_gemm(root, half, transa = "T"))
  corrected <- d_gemm(spread, fields$db.drho, d_setMatrix(fields$Vp), beta = 1, transb = "T")
  edf2 <- fit$posterior$edf + rowSums(spread * pulled) / fit$posterior$scale
  if (second_order) {
    fields$V.sp <- parameter_covariance(fit$search$hessian, count, prior = 0.1)
    own <- seq_len(ncol(model$parameters$links))
    information <- crossprod(root)
    extra <- factor_spread(
      information, fields$V.sp[own, own, drop = FALSE], fit$search$parameters[own], model
    )
    if (!is.null(extra)) {
      d_axpy(extra, corrected, fit$posterior$scale)
      edf2 <- edf2 + as.vector(rowSums(extra * information))
    }
  }
  lapply(list(root, half), d_free)
  fields$Vc <- taken_back(corrected)
  fields$edf2 <- if (sum(edf2) > sum(fields$edf1)) fields$edf1 else edf2
  fields
}

# The second-order term: E[dU dU'] for the upper triangular U with U U' = (X'WX + S)^-1. Along a
# change dS, dU is minus U times the upper triangle of U' dS U, with half of its diagonal.
# The result is on the back end of `information`, or NULL where there is no such term.
factor_spread <- function(information, covariance, free, model) {
  if (length(free) == 0) {
    return(NULL)
  }
  active <- active_parameters(model)
  lambdas <- exp(drop(active$links %*% free) + active$offsets)
  p <- nrow(information)
  add_penalty <- penalty_adder(model$penalties)
  factor <- tryCatch(
    chol(add_penalty(d_clone(information), lambdas + active$floors)),
    gpublas_error_numeric = function(condition) NULL
  )
  if (is.null(factor)) {
    return(NULL) # as in mgcv, a model with aliased terms goes without
  }
  u <- backsolve(factor, diag(d_setVector(rep(1, p))))
  mask <- (sign(outer(-d_setVector(seq_len(p)), seq_len(p), "+")) + 1) / 2
  changes <- lambdas * active$links %*% t(chol(covariance))
  spread <- d_zeros(p, p)
  for (k in seq_along(free)) {
    turn <- add_penalty(d_zeros(p, p), changes[, k])
    d_trmm(u, d_trmm(u, turn, side = "R"), transa = "T")
    masked <- turn * mask
    square <- tcrossprod(masked)
    d_axpy(square, spread)
    lapply(list(turn, masked, square), d_free)
  }
  d_trmm(u, d_trmm(u, spread), side = "R", transa = "T")
}

# A function that adds multiples of the penalties to a device matrix, and returns that matrix.
penalty_adder <- function(penalties) {
  matrices <- lapply(penalties, `[[`, "matrices")
  firsts <- rep(vapply(penalties, `[[`, 0, "first"), lengths(matrices))
  matrices <- lapply(unlist(matrices, recursive = FALSE), d_setMatrix)
  function(total, lambdas) {
    for (k in which(lambdas != 0)) {
      own <- firsts[k] - 1 + seq_len(nrow(matrices[[k]]))
      block <- d_view(total, own, own)
      d_geam(block, matrices[[k]], block, alpha = 1, beta = lambdas[k])
    }
    total
  }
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
