# Margins: the factors of a term's row-wise Kronecker product. Each is a list of
#   columns  how many columns it spans
#   bind     a function from a frame, and any `grid` to round to, to what the C++ core reads
#   outside  if given, a function from a frame to the rows that lie beyond its reach
# and, if a term is fitted to it by collocation,
#   points   covariate values at which the margin's matrix is square and invertible
#   solve    a function from values at those points to coefficients
# `get` is a function from a frame to the margin's variable, or to a named list of its variables.

# The indicators of a factor's levels, or the rows of `table` that they pick.
index_margin <- function(get, levels, table = NULL) {
  force(get)
  list(
    columns = ncol(table) %||% levels, solve = identity,
    bind = function(frame, grid) {
      list(form = "index", codes = get(frame), columns = levels, table = table)
    }
  )
}

# Cubic B-splines, or the combinations of them in the columns of `table`.
local_margin <- function(get, breaks, table = NULL) {
  force(get)
  list(
    columns = ncol(table) %||% (length(breaks) + 2),
    solve = function(values) .Call(C_spline_interpolate, breaks, values),
    outside = function(frame) rows_outside(get(frame), range(breaks)),
    bind = function(frame, grid) {
      list(form = "local", values = as_doubles(get(frame)), breaks = breaks, table = table)
    }
  )
}

rows_outside <- function(x, ends) {
  found <- column_range(x)
  if (!isTRUE(found[1] >= ends[1] && found[2] <= ends[2])) which(x < ends[1] | x > ends[2])
}

# Numeric columns as they are.
dense_margin <- function(get, columns) {
  force(get)
  list(
    columns = columns,
    bind = function(frame, grid) {
      list(form = "dense", values = as_doubles(get(frame)), columns = columns)
    }
  )
}

# The columns that the function `basis` gives for a list of variables, of which the first
# `dimensions` are its covariates.
evaluated_margin <- function(get, basis, columns, dimensions) {
  force(get)
  list(columns = columns, bind = function(frame, grid) {
    distinct <- distinct_points(get(frame), grid, dimensions)
    values <- in_chunks(basis, distinct$points, columns)
    if (is.null(distinct$codes)) {
      return(list(form = "dense", values = values, columns = columns))
    }
    list(form = "index", codes = distinct$codes, columns = nrow(values), table = values)
  })
}

# Combinations of a thin plate spline's functions, which the back end evaluates.
radial_margin <- function(get, spline) {
  force(get)
  list(columns = ncol(spline$coefficients), bind = function(frame, grid) {
    distinct <- distinct_points(get(frame), grid, length(spline$shift))
    list(
      form = "radial", spline = spline, points = lapply(distinct$points, as_doubles),
      levels = length(distinct$points[[1]]), codes = distinct$codes
    )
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
  knots <- switch(class(without_own_bases(basis))[1],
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

# A `shape` says what the back end can evaluate: the `breaks` of a cubic spline, or a `thin_plate`
# basis. This gives the `columns` functions of `basis`, which have that shape, as dense columns.
tabulated_margin <- function(get, basis, columns, names, shape) {
  if (!is.null(shape$breaks)) {
    values <- basis(spline_points(names, shape$breaks))
    coefficients <- .Call(C_spline_interpolate, shape$breaks, values)
    return(local_margin(function(frame) get(frame)[[1]], shape$breaks, coefficients))
  }
  plate <- shape$thin_plate
  if (is.null(plate)) {
    return(evaluated_margin(get, basis, columns, length(names)))
  }
  points <- spread_knots(plate)
  combinations <- qr.coef(qr(thin_plate_matrix(plate, points), LAPACK = TRUE), basis(points))
  radial_margin(get, thin_plate(plate, plate$UZ %*% combinations))
}

# Enough of a thin plate basis's knots to determine its functions well.
spread_knots <- function(basis) {
  count <- min(nrow(basis$Xu), 8 * ncol(basis$UZ))
  chosen <- round(seq(1, nrow(basis$Xu), length.out = count))
  stats::setNames(
    lapply(seq_len(basis$dim), function(k) basis$Xu[chosen, k] + basis$shift[k]), basis$term
  )
}

# A basis for the span of `basis` and the constant, with collocation points among `variables`; NULL
# if those do not show all of the span.
spanning_margin <- function(get, basis, variables, shape) {
  if (!is.null(shape$thin_plate)) {
    variables <- spread_knots(shape$thin_plate)
  } else if (!is.null(shape$breaks)) {
    variables <- spline_points(names(variables), shape$breaks)
  }
  spanning <- qr(cbind(1, basis(variables)), tol = 1e-9)
  if (spanning$rank < ncol(spanning$qr) - 1 && length(Filter(length, shape)) == 0) {
    return(NULL)
  }
  kept <- seq_len(spanning$rank)
  to_orthonormal <- backsolve(qr.R(spanning), diag(spanning$rank), k = spanning$rank)
  orthonormal <- function(variables) {
    cbind(1, basis(variables))[, spanning$pivot[kept], drop = FALSE] %*% to_orthonormal
  }
  margin <- tabulated_margin(get, orthonormal, spanning$rank, names(variables), shape)
  values <- qr.Q(spanning)[, kept, drop = FALSE]
  chosen <- qr(t(values), LAPACK = TRUE)$pivot[kept]
  margin$points <- lapply(variables, `[`, chosen)
  margin$solve <- function(y) solve(values[chosen, , drop = FALSE], y)
  margin
}
