#' Summaries of device objects
#'
#' These follow base R. A single number comes back as an R number, and anything longer stays on the
#' device. Sums are taken in double precision, in an order that is the same in every run.
#'
#' * The [Summary] group, whose first argument must be the device object; [mean()], [anyNA()],
#'   [which()] and [norm()].
#' * [rowSums()], [colSums()], [rowMeans()] and [colMeans()].
#' * [sweep()] and [scale()].
#' * [cov()], [var()] and [cor()] by Pearson's method, with `use` of `"everything"`, `"all.obs"` or
#'   `"complete.obs"`.
#'
#' @examples
#' x <- d_setMatrix(as.matrix(cars))
#' range(x)
#' colMeans(x)
#' cor(x)
#' @name device-summaries
#' @aliases rowSums,d_array-method colSums,d_array-method rowMeans,d_array-method
#'   colMeans,d_array-method which,d_array-method norm,d_array,missing-method
#'   norm,d_array,character-method
#' @exportMethod rowSums colSums rowMeans colMeans which norm
NULL

# Positions in the enum of src/kernels/fold.h.
totals <- c(sum = 1L, prod = 2L, min = 3L, max = 4L, count = 5L)

# nolint start: object_name_linter.

total_of <- function(name, x, na.rm = FALSE) .Call(C_fold_all, totals[[name]], x, na.rm)

#' @export
Summary.d_array <- function(..., na.rm = FALSE) {
  name <- .Generic # nolint: object_usage_linter.
  if (...length() == 1 && name == "sum" && .Call(C_element_type, ..1) == "double") {
    return(total_of(name, ..1, check_flag(na.rm))) # the commonest call, kept short
  }
  combined_summary(name, list(...), check_flag(na.rm))
}

combined_summary <- function(name, operands, na.rm) {
  if (name == "range" && isTRUE(operands[["finite"]])) {
    operands <- lapply(operands, function(x) if (is_device(x)) x[is.finite(x)] else x)
  }
  parts <- lapply(operands, function(x) if (is_device(x)) partial_summary(name, x, na.rm) else x)
  if (name %in% c("sum", "prod")) {
    # A NaN that the arithmetic made is not a missing value.
    hosts <- !vapply(operands, is_device, TRUE)
    return(do.call(name, c(parts[!hosts], do.call(name, c(parts[hosts], na.rm = na.rm)))))
  }
  do.call(name, c(parts, na.rm = na.rm))
}

# A few R values that have the same summary.
partial_summary <- function(name, x, na.rm) {
  if (name %in% c("any", "all")) {
    return(partial_verdict(name, if (type_of(x) == "logical") x else x != 0L))
  }
  values <- vapply(
    if (name == "range") c("min", "max") else name, total_of, 0, x, na.rm, USE.NAMES = FALSE
  )
  if (name == "prod") {
    return(values)
  }
  if (name != "sum" && is.infinite(values[1]) && total_of("count", x, TRUE) == 0) {
    values <- numeric()
  }
  if (is_real(x)) values else as_integer_if_possible(values)
}

as_integer_if_possible <- function(x) {
  if (any(abs(x) > .Machine$integer.max, na.rm = TRUE)) x else as.integer(x)
}

partial_verdict <- function(name, flags) {
  verdict <- total_of(if (name == "any") "max" else "min", flags, TRUE) > 0
  c(verdict, if (verdict == (name == "all") && anyNA(flags)) NA)
}

#' @export
mean.d_array <- function(x, trim = 0, na.rm = FALSE, ...) {
  refuse_option(check_number(trim) > 0, "`trim`")
  total_of("sum", x, check_flag(na.rm)) / if (na.rm) total_of("count", x, TRUE) else length(x)
}

#' @export
anyNA.d_array <- function(x, recursive = FALSE) total_of("count", x, TRUE) < length(x)

running_total <- function(name, x) {
  whole <- !is_real(x) && name != "cumprod"
  result <- .Call(C_scan, totals[[substring(name, 4)]], x, if (whole) "integer" else real_type(x))
  shaped(result, length(x), list(names(x)))
}

line_totals <- function(name, x, by_row, na.rm = FALSE, dims = 1) {
  rank <- length(x@shape)
  if (rank < 2) {
    abort("argument", "`x` must be an array of at least two dimensions.")
  }
  leading <- seq_len(check_count(dims, min = 1, max = rank - 1))
  kept <- if (by_row) leading else -leading
  result <- .Call(C_fold_lines, totals[[name]], x, dims, by_row, check_flag(na.rm))
  shaped(result, x@shape[kept], all_labels(x)[kept])
}

line_means <- function(x, by_row, na.rm, dims) {
  sums <- line_totals("sum", x, by_row, na.rm, dims)
  sums / if (na.rm) line_totals("count", x, by_row, TRUE, dims) else length(x) / length(sums)
}

setMethod("rowSums", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  line_totals("sum", x, TRUE, na.rm, dims)
})
setMethod("colSums", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  line_totals("sum", x, FALSE, na.rm, dims)
})
setMethod("rowMeans", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  line_means(x, TRUE, na.rm, dims)
})
setMethod("colMeans", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  line_means(x, FALSE, na.rm, dims)
})

setMethod("which", "d_array", function(x, arr.ind = FALSE, useNames = TRUE) {
  if (type_of(x) != "logical") {
    abort("argument", "`x` must be logical, not {type_of(x)}.")
  }
  if (check_flag(arr.ind) || !is.null(names(x))) {
    return(beside(base::which(d_getArray(x), arr.ind, useNames), x))
  }
  .Call(C_positions_of, x, FALSE)
})

# nolint end

setMethod("norm", c("d_array", "missing"), function(x, type, ...) norm(x, "O"))

setMethod("norm", c("d_array", "character"), function(x, type, ...) {
  if (length(x@shape) != 2) {
    abort("argument", "`x` must be a matrix.")
  }
  kinds <- c("O", "1", "I", "F", "E", "M", "2")
  kind <- kinds[match_choice(toupper(substr(type[1], 1, 1)), kinds, "type")]
  if (length(x) == 0) {
    return(0)
  }
  switch(EXPR = kind,
    I = max(rowSums(abs(x))),
    F = ,
    E = d_nrm2(x),
    M = max(abs(range(x)), 0),
    `2` = if (anyNA(x)) NA_real_ else svd(x, 0, 0)$d[1],
    max(colSums(abs(x)))
  )
})
