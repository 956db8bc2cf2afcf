# Writes mgcv's smooths as terms of the structured model matrix. A term is a list of `margins`, and
# of `blocks` that map its columns to coefficients; see src/gam/term.h.

# Local cubic forms reproduce mgcv's bases to 1e-12, or 4e-8 with Cauchy covariates.
form_tolerance <- 1e-7

# A basis with more cells than this for each column, such as a thin plate spline with its 2000
# knots, is cheaper as dense columns.
most_cells_per_column <- 4

# So is a tensor product's margin that is hardly wider than the 4 B-splines of a cell.
widest_dense_margin <- 5

term_columns <- function(term) prod(vapply(term$margins, `[[`, 0, "columns"))

bind_term <- function(term, frame, grid = NULL) {
  list(margins = lapply(term$margins, function(x) x$bind(frame, grid)), blocks = term$blocks)
}

map_block <- function(column, coefficient, size, matrix = NULL) {
  list(column = column, coefficient = coefficient, size = size, matrix = matrix)
}

# `smooths` come from one term of the formula, and differ only in the level of their `by` factor
# and in their side constraints. The most compact form that reproduces them is taken.
smooth_term <- function(smooths, sample, frame) {
  first <- smooths[[1]]
  variables <- smooth_variables(first, sample)
  if (!has_matrix(variables)) {
    shared <- structure(first, del.index = NULL)
    shared$by <- "NA"
    for (compact in c(TRUE, FALSE)) {
      form <- structured_form(shared, sample, frame, compact)
      term <- if (!is.null(form)) add_by(form, smooths, sample)
      if (!is.null(term) && reproduces(term, smooths, sample)) {
        return(term)
      }
    }
  }
  dense_term(smooths)
}

predict_matrix <- function(smooth) {
  function(variables) mgcv::PredictMat(smooth, variables, n = NROW(variables[[1]]))
}

variables_getter <- function(smooth, names) {
  force(names)
  function(frame) smooth_variables(smooth, frame, names)
}

variable_getter <- function(smooth, name) {
  force(name)
  function(frame) smooth_variables(smooth, frame, name)[[1]]
}

dense_term <- function(smooths) {
  first <- smooths[[1]]
  count <- smooths[[length(smooths)]]$last.para - first$first.para + 1
  basis <- function(variables) {
    do.call(cbind, lapply(smooths, function(smooth) predict_matrix(smooth)(variables)))
  }
  get <- function(frame) smooth_variables(first, frame)
  list(
    margins = list(evaluated_margin(get, basis, count, length(first$term))),
    blocks = list(map_block(1, first$first.para, count))
  )
}

# The `margins` of a smooth without `by`, and the `map` (NULL for an identity) from its
# coefficients to their columns. Unless `compact`, nothing is assumed about a basis's shape.
structured_form <- function(smooth, sample, frame, compact) {
  shape_of <- function(basis) if (compact) basis_shape(basis, smooth, frame)
  product_of <- function(bases) {
    lapply(bases, function(basis) tensor_margin(basis, shape_of(basis), smooth, sample))
  }
  if (inherits(smooth, "random.effect")) {
    list(margins = lapply(rev(smooth$term), variable_margin, smooth, sample))
  } else if (inherits(smooth, c("tensor.smooth", "t2.smooth"))) {
    collocate(smooth, product_of(smooth$margin))
  } else if (inherits(smooth, "sz.interaction")) {
    factors <- lapply(smooth$fterm, variable_margin, smooth, sample)
    collocate(smooth, c(factors, product_of(list(repeated_basis(smooth)))))
  } else if (inherits(smooth, "fs.interaction")) {
    basis <- repeated_basis(smooth)
    repeated <- tabulated_margin(
      variables_getter(smooth, basis$term), function(x) mgcv::Predict.matrix(basis, x) %*% smooth$P,
      ncol(smooth$P), basis$term, shape_of(basis)
    )
    list(margins = list(variable_margin(smooth$fterm, smooth, sample), repeated))
  } else {
    single_form(smooth, shape_of(smooth), sample)
  }
}

basis_shape <- function(basis, smooth, frame) {
  x <- variable_getter(smooth, basis$term[1])(frame)
  if (!is.numeric(x)) {
    return(NULL)
  }
  breaks <- cubic_breaks(basis, column_range(x))
  list(breaks = breaks, thin_plate = if (is.null(breaks) && is_thin_plate(basis)) basis)
}

single_form <- function(smooth, shape, sample) {
  if (has_few_cells(smooth, shape$breaks)) {
    return(collocate(smooth, list(bspline_margin(smooth$term, shape$breaks, smooth))))
  }
  basis <- predict_matrix(smooth)
  get <- variables_getter(smooth, smooth$term)
  few <- get(take_rows(sample, 1:2))
  columns <- ncol(basis(few))
  # A Markov random field of full rank has about as many columns as regions.
  regions <- if (length(few) == 1 && is.factor(few[[1]])) nlevels(few[[1]]) else Inf
  if (regions <= most_cells_per_column * columns) {
    return(collocate(smooth, list(variable_margin(smooth$term, smooth, sample))))
  }
  list(margins = list(tabulated_margin(get, basis, columns, smooth$term, shape)))
}

has_few_cells <- function(basis, breaks) {
  !is.null(breaks) && length(breaks) <= most_cells_per_column * basis$bs.dim
}

# A factor's indicators, or a numeric variable itself.
variable_margin <- function(name, smooth, sample) {
  get <- variable_getter(smooth, name)
  x <- get(sample)
  if (!is.factor(x)) {
    return(dense_margin(get, 1))
  }
  points <- list(structure(seq_len(nlevels(x)), levels = levels(x), class = class(x)))
  c(index_margin(get, nlevels(x)), list(points = stats::setNames(points, name)))
}

bspline_margin <- function(name, breaks, smooth) {
  c(local_margin(variable_getter(smooth, name), breaks), list(points = spline_points(name, breaks)))
}

tensor_margin <- function(basis, shape, smooth, sample) {
  get <- variables_getter(smooth, basis$term)
  variables <- get(sample)
  if (length(variables) == 1 && is.factor(variables[[1]])) {
    variable_margin(basis$term, smooth, sample)
  } else if (has_few_cells(basis, shape$breaks) && basis$bs.dim > widest_dense_margin) {
    bspline_margin(basis$term, shape$breaks, smooth)
  } else {
    spanning_margin(get, function(x) mgcv::Predict.matrix(basis, x), variables, shape)
  }
}

# Evaluates the smooth on the grid of the margins' points, and solves along one margin at a time.
# That captures every reparameterisation and constraint that mgcv has applied.
collocate <- function(smooth, margins) {
  if (any(vapply(margins, is.null, TRUE))) {
    return(NULL)
  }
  sizes <- vapply(margins, `[[`, 0, "columns")
  check_columns(prod(sizes), paste0("`", smooth$label, "`"))
  grid <- rev(expand.grid(lapply(rev(sizes), seq_len)))
  points <- Map(function(margin, rows) lapply(margin$points, `[`, rows), margins, grid)
  values <- predict_matrix(smooth)(unlist(points, recursive = FALSE))
  for (margin in rev(margins)) {
    values <- t(margin$solve(matrix(values, margin$columns)))
  }
  list(margins = margins, map = t(matrix(values, ncol = prod(sizes))))
}

# Puts the `by` variable first among the margins, so that each level has a block of columns.
add_by <- function(form, smooths, sample) {
  first <- smooths[[1]]
  width <- term_columns(form)
  by <- if (first$by != "NA") variable_margin(first$by, first, sample)
  blocks <- lapply(smooths, function(smooth) {
    level <- if (is.null(smooth$by.level)) 1 else match(smooth$by.level, by$points[[1]])
    deleted <- attr(smooth, "del.index")
    map <- if (is.null(deleted)) form$map else (form$map %||% diag(width))[, -deleted, drop = FALSE]
    map_block((level - 1) * width + 1, smooth$first.para, ncol(map) %||% width, map)
  })
  list(margins = c(if (!is.null(by)) list(by), form$margins), blocks = blocks)
}

# Whether the term gives mgcv's X b on the subsample, for coefficients b that weigh all columns
# alike and follow no pattern.
reproduces <- function(term, smooths, sample) {
  if (inherits(smooths[[1]], "random.effect")) {
    return(TRUE) # its margins are its definition
  }
  widths <- vapply(smooths, function(smooth) ncol(smooth$X), 0L)
  if (any(vapply(term$blocks, `[[`, 0, "size") != widths)) {
    return(FALSE)
  }
  coefficients <- numeric(smooths[[length(smooths)]]$last.para)
  expected <- 0
  # Projections on a few irregular vectors measure the columns without a copy of them.
  probes <- matrix(sin(seq_len(4 * nrow(sample))^2), ncol = 4)
  for (smooth in smooths) {
    columns <- coefficients_of(smooth)
    sizes <- sqrt(Matrix::colSums(Matrix::crossprod(probes, smooth$X)^2))
    coefficients[columns] <- sin(columns^2) / ifelse(sizes > 0, sizes, 1)
    expected <- expected + as.vector(smooth$X %*% coefficients[columns])
  }
  design <- list(
    rows = nrow(sample), coefficients = length(coefficients), terms = list(bind_term(term, sample))
  )
  on_cpu <- is_small(nrow(sample), 0)
  error <- .Call(C_predict_design, design, coefficients, NULL, on_cpu)$fit - expected
  isTRUE(max(abs(error)) <= form_tolerance * max(abs(expected)))
}
