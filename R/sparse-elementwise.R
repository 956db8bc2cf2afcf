#' R's functions on sparse device objects
#'
#' A result is sparse where zeros stay zeros, as in `log1p(x)`, `x^2`, `x > 0`, `x * weights` and
#' `x - y`. Otherwise, as in `exp(x)` and `x + 1`, it is a dense device object.
#'
#' * The [Ops], [Math] and [Summary] groups, [mean()], [is.na()], [anyNA()] and [sweep()].
#' * [rowSums()], [colSums()], [rowMeans()], [colMeans()] and [diag()], which are dense.
#' * [t()], which copies nothing for CSR and CSC, and gives the other of those two formats.
#' * `[`, which is dense where it drops a dimension; `x[, , k]` for a batch.
#' * [cbind()] and [rbind()].
#'
#' @examples
#' counts <- d_coo(c(1, 1, 2, 3), c(1, 3, 2, 3), c(4, 1, 7, 2), c(3, 3))
#' log1p(counts / rowSums(counts))[, colSums(counts > 0) > 1, drop = FALSE]
#' @name sparse-functions
#' @aliases Ops,d_sparse,ANY-method Ops,ANY,d_sparse-method Ops,d_sparse,d_sparse-method
#'   Ops,d_sparse,d_array-method Ops,d_array,d_sparse-method rowSums,d_sparse-method
#'   colSums,d_sparse-method rowMeans,d_sparse-method colMeans,d_sparse-method
#'   sweep,d_sparse-method diag,d_sparse-method
NULL

# `f` takes R values and dense device objects.
map_values <- function(x, f) {
  keeps_zeros <- isTRUE(suppressWarnings(f(0)) == 0)
  if (keeps_zeros) with_values(x, f(check_sparse(x)@parts$values)) else f(densified(x))
}

sparse_operator <- function(e1, e2) {
  name <- .Generic # nolint: object_usage_linter.
  operate <- get(name, baseenv())
  if (missing(e2)) {
    return(map_values(e1, operate))
  }
  operands <- sparse_or_dense(e1, e2)
  if (is_sparse(operands[[1]]) && is_sparse(operands[[2]])) {
    both_sparse(name, operands[[1]], operands[[2]])
  } else if (is_sparse(operands[[1]])) {
    sparse_with_dense(operands[[1]], operands[[2]], operate)
  } else {
    sparse_with_dense(operands[[2]], operands[[1]], function(x, y) operate(y, x))
  }
}

#' @export
`!.d_sparse` <- function(x) !densified(x)

check_same_shape <- function(x, y) {
  if (!identical(x@shape, y@shape)) {
    abort("argument", "The operands are non-conformable: {format_shape(x)} and {format_shape(y)}.")
  }
}

both_sparse <- function(name, x, y) {
  check_same_shape(x, y)
  operate <- get(name, baseenv())
  if (!isTRUE(operate(0, 0) == 0) || x@format == "batch") {
    return(operate(densified(x), densified(y)))
  }
  total <- in_format(
    .Call(C_sparse_combine, x@operator, operator_of(if (name == "-") -y else y), FALSE),
    if (x@format == "vector") "vector" else "csr", x@shape,
    if (length(x@labels) > 0) x@labels else y@labels
  )
  if (name %in% c("+", "-")) {
    return(total)
  }
  union <- entries_of(total)
  at <- function(z) values_at(z, union$i + 1L, union$j + 1L)
  with_values(total, operate(at(x), at(y)))
}

# The values in these rows and columns, which count from 1.
values_at <- function(x, i, j) {
  turned <- is_by_columns(x@format)
  operator <- flip(operator_of(x), turned)
  .Call(C_sparse_find, operator, if (turned) j else i, if (turned) i else j, TRUE)
}

# `operate` takes the sparse side first.
sparse_with_dense <- function(x, other, operate) {
  if (length(other@shape) > 1) {
    check_same_shape(x, other)
  }
  size <- length(other)
  recycles <- size == 1 || isTRUE(length(x) %% size == 0 & x@format != "batch")
  if (!recycles || !isTRUE(all(operate(0L, other) == 0L))) {
    return(operate(densified(x), other))
  }
  other <- c(other, use.names = FALSE)
  if (size == 1) {
    return(with_values(x, operate(x@parts$values, other)))
  }
  if (x@format == "bsr") {
    x <- as_sparse_matrix(x)
  }
  entries <- entries_of(x)
  places <- if (size == x@shape[1]) entries$i else (entries$j * x@shape[1] + entries$i) %% size
  with_values(x, operate(entries$x, pick(other, places)))
}

#' @export
Math.d_sparse <- function(x, ...) {
  name <- .Generic # nolint: object_usage_linter.
  f <- function(values) get(name, baseenv())(values, ...)
  whole <- startsWith(name, "cum") || any(lengths(list(...)) != 1)
  if (whole) f(densified(x)) else map_values(x, f)
}

#' @export
is.na.d_sparse <- function(x) map_values(x, is.na)

#' @export
is.nan.d_sparse <- function(x) map_values(x, is.nan)

#' @export
is.finite.d_sparse <- function(x) map_values(x, is.finite)

#' @export
is.infinite.d_sparse <- function(x) map_values(x, is.infinite)

#' @export
anyNA.d_sparse <- function(x, recursive = FALSE) anyNA(entry_values(x))

entry_values <- function(x) {
  if (check_sparse(x)@format == "bsr") .Call(C_sparse_parts, x@operator)$values else x@parts$values
}

# nolint start: object_name_linter.

#' @export
Summary.d_sparse <- function(..., na.rm = FALSE) {
  # One zero has the summary of all those that are not stored.
  stand_ins <- lapply(list(...), function(x) {
    values <- if (is_sparse(x)) entry_values(x) else x
    if (length(values) < length(x)) c(values, FALSE) else values
  })
  do.call(.Generic, c(stand_ins, na.rm = na.rm)) # nolint: object_usage_linter.
}

#' @export
mean.d_sparse <- function(x, trim = 0, na.rm = FALSE, ...) {
  refuse_option(check_number(trim) > 0, "`trim`")
  sum(x, na.rm = na.rm) / (length(x) - if (na.rm) sum(is.na(x)) else 0)
}

# Along the rows of op(x).
sparse_totals <- function(x, margin, mean, na.rm, dims) {
  check_count(dims, min = 1, max = 1)
  if (length(check_not_batch(x)@shape) == 1) {
    abort("argument", "`x` must be a matrix.")
  }
  count <- x@shape[3 - margin]
  sums_of <- function(z) {
    ones <- zeros_beside(x, count, real_type(x@parts$values)) + 1
    sums <- times_dense(oriented(check_sparse(z), margin == 2), ones)
    shaped(sums, x@shape[margin], all_labels(x)[margin])
  }
  if (check_flag(na.rm) && anyNA(x)) {
    missing <- is.na(x@parts$values)
    sums <- sums_of(with_values(x, replace(x@parts$values, missing, FALSE)))
    return(if (mean) sums / (count - sums_of(with_values(x, missing))) else sums)
  }
  if (mean) sums_of(x) / count else sums_of(x)
}

setMethod("rowSums", "d_sparse", function(x, na.rm = FALSE, dims = 1, ...) {
  sparse_totals(x, 1, FALSE, na.rm, dims)
})
setMethod("colSums", "d_sparse", function(x, na.rm = FALSE, dims = 1, ...) {
  sparse_totals(x, 2, FALSE, na.rm, dims)
})
setMethod("rowMeans", "d_sparse", function(x, na.rm = FALSE, dims = 1, ...) {
  sparse_totals(x, 1, TRUE, na.rm, dims)
})
setMethod("colMeans", "d_sparse", function(x, na.rm = FALSE, dims = 1, ...) {
  sparse_totals(x, 2, TRUE, na.rm, dims)
})

setMethod("sweep", "d_sparse", function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  x <- as_sparse_matrix(x)
  margin <- check_count(MARGIN, min = 1, max = 2)
  if (length(STATS) != x@shape[margin]) {
    abort("argument", "`STATS` must have {x@shape[margin]} elements, not {length(STATS)}.")
  }
  turn <- if (margin == 2) t else identity
  turn(match.fun(FUN)(turn(x), c(STATS, use.names = FALSE), ...))
})

# nolint end

set_sparse_method("Ops", sparse_operator)
