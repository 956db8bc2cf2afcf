# Margins: the factors of a term's row-wise Kronecker product. Each is a list of
#   columns  how many columns it spans
#   bind     a function from a frame to what the C++ core reads for those rows
# and, if a term is fitted to it by collocation,
#   points   covariate values at which the margin's matrix is square and invertible
#   solve    a function from values at those points to coefficients
# `get` is a function from a frame to the margin's variable, or to a named list of its variables.

# The indicators of a factor's levels, or the rows of `table` that they pick.
index_margin <- function(get, levels, table = NULL) {
  force(get)
  list(
    columns = ncol(table) %||% levels, solve = identity,
    bind = function(frame) list(form = "index", codes = get(frame), columns = levels, table = table)
  )
}

# Cubic B-splines, or the combinations of them in the columns of `table`.
local_margin <- function(get, breaks, table = NULL) {
  force(get)
  list(
    columns = ncol(table) %||% (length(breaks) + 2),
    solve = function(values) .Call(C_spline_interpolate, breaks, values),
    bind = function(frame) {
      list(form = "local", values = as_doubles(get(frame)), breaks = breaks, table = table)
    }
  )
}

# Numeric columns as they are.
dense_margin <- function(get, columns) {
  force(get)
  list(
    columns = columns,
    bind = function(frame) list(form = "dense", values = as_doubles(get(frame)), columns = columns)
  )
}

# The columns that the function `basis` gives for a list of variables. A single variable with few
# distinct values is evaluated only at those.
evaluated_margin <- function(get, basis, columns) {
  force(get)
  list(columns = columns, bind = function(frame) {
    variables <- get(frame)
    x <- variables[[1]]
    distinct <- if (length(variables) == 1 && !is.matrix(x)) unique(x)
    if (is.null(distinct) || length(distinct) > length(x) / 2) {
      return(list(form = "dense", values = in_chunks(basis, variables, columns), columns = columns))
    }
    variables[[1]] <- distinct
    table <- in_chunks(basis, variables, columns)
    list(form = "index", codes = match(x, distinct), columns = length(distinct), table = table)
  })
}

# mgcv makes several copies of what it evaluates, so it gets a few rows at a time.
in_chunks <- function(basis, variables, columns) {
  n <- NROW(variables[[1]])
  size <- 10000
  values <- matrix(0, n, columns)
  for (first in seq(1, n, by = size)) {
    rows <- first:min(n, first + size - 1)
    values[rows, ] <- basis(lapply(variables, take_values, rows))
  }
  values
}

# The break points within `range` of a basis that is a cubic spline of one covariate, or NULL.
cubic_breaks <- function(basis, range) {
  knots <- switch(class(basis)[1],
    cr.smooth = ,
    cs.smooth = ,
    cyclic.smooth = basis$xp,
    pspline.smooth = ,
    cpspline.smooth = if (basis$m[1] == 2) basis$knots,
    Bspline.smooth = if (basis$m[1] == 3) basis$knots,
    tprs.smooth = ,
    ts.smooth = if (basis$dim == 1 && basis$p.order[1] %in% c(0, 2)) basis$Xu + c(basis$shift)
  )
  if (is.null(knots) || range[1] == range[2]) {
    return(NULL)
  }
  # A knot that differs from an end only by rounding would make a cell of no width.
  gap <- 1e-12 * max(abs(range))
  c(range[1], sort(unique(knots[knots > range[1] + gap & knots < range[2] - gap])), range[2])
}

spline_points <- function(name, breaks) {
  stats::setNames(list(.Call(C_spline_points, breaks)), name)
}

# The `columns` functions that `basis` evaluates, as dense columns. Given `breaks`, the back end
# evaluates them from their B-spline coefficients.
tabulated_margin <- function(get, basis, columns, name, breaks) {
  if (is.null(breaks)) {
    return(evaluated_margin(get, basis, columns))
  }
  coefficients <- .Call(C_spline_interpolate, breaks, basis(spline_points(name, breaks)))
  local_margin(function(frame) get(frame)[[1]], breaks, coefficients)
}

# A basis for the span of `basis` and the constant, with collocation points among `variables`.
spanning_margin <- function(get, basis, variables, breaks) {
  spanning <- qr(cbind(1, basis(variables)), tol = 1e-9)
  kept <- seq_len(spanning$rank)
  to_orthonormal <- backsolve(qr.R(spanning), diag(spanning$rank), k = spanning$rank)
  orthonormal <- function(variables) {
    cbind(1, basis(variables))[, spanning$pivot[kept], drop = FALSE] %*% to_orthonormal
  }
  margin <- tabulated_margin(get, orthonormal, spanning$rank, names(variables), breaks)
  values <- qr.Q(spanning)[, kept, drop = FALSE]
  chosen <- qr(t(values), LAPACK = TRUE)$pivot[kept]
  margin$points <- lapply(variables, `[`, chosen)
  margin$solve <- function(y) solve(values[chosen, , drop = FALSE], y)
  margin
}
