# Random effects and factor smooths repeat one small basis for each level. mgcv would form all the
# copies as dense columns, so it builds the smooth for a single level, which is then widened.

# The names of the factors over which `spec` repeats, if it does.
replicating_factors <- function(spec, variables) {
  covariates <- variables[spec$term]
  factors <- names(Filter(is.factor, covariates))
  repeats <- if (inherits(spec, "re.smooth.spec")) {
    is.null(spec$xt)
  } else {
    inherits(spec, "fs.smooth.spec") && length(factors) == 1 && spec$dim > 1
  }
  plain <- is.null(spec$pooled) && !has_matrix(variables)
  if (repeats && plain && all(vapply(covariates[factors], nlevels, 0L) > 1)) factors
}

# Puts every row in the first of two levels, since model.matrix() refuses a factor of one.
at_first_level <- function(variables, factors) {
  variables[factors] <- list(factor(1:2)[rep(1L, NROW(variables[[1]]))])
  variables
}

# `unit` was built by at_first_level(). The result's `X` is sparse.
widen <- function(unit, factors) {
  width <- ncol(unit$X) / 2^length(factors)
  own <- seq_len(width)
  copies <- prod(vapply(factors, nlevels, 0L))
  cells <- Reduce(function(cell, x) cell * nlevels(x) + as.integer(x) - 1, rev(factors), 0)
  smooth <- unit
  smooth$X <- Matrix::sparseMatrix(
    rep(seq_along(cells), width), c(outer(cells * width, own, `+`)),
    x = c(unit$X[, own]), dims = c(length(cells), copies * width)
  )
  smooth$diagonals <- lapply(unit$S, function(penalty) rep(diag(penalty)[own], copies))
  smooth$S[seq_along(unit$S)] <- lapply(smooth$diagonals, large_diagonal)
  smooth$rank <- unit$rank * copies / 2^length(factors)
  smooth$bs.dim <- smooth$df <- copies * width
  smooth$C <- matrix(0, 0, copies * width)
  if (inherits(unit, "fs.interaction")) {
    smooth$flev <- levels(factors[[1]])
    smooth$fac <- factors[[1]]
    smooth$df <- unit$df
  }
  smooth
}

large_diagonal <- function(values) {
  size <- length(values)
  x <- .Call(C_constant_column, 0, size^2)
  x[seq(1, by = size + 1, length.out = size)] <- values
  dim(x) <- c(size, size)
  x
}

# The basis that a factor smooth or a sum-to-zero smooth repeats, as a smooth of its own.
repeated_basis <- function(smooth) {
  smooth[names(smooth$base)[-1]] <- smooth$base[-1]
  smooth$dim <- length(smooth$term)
  structure(smooth, class = smooth$base$bs)
}
