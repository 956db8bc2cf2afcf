#' Summaries of device objects
#'
#' These follow base R. A single number comes back as an R number, and anything longer stays on the
#' device. Sums are taken in double precision, in an order that is the same in every run.
#'
#' * The [Summary] group, whose first argument must be the device object; [mean()], [anyNA()],
#'   [which()] and [norm()].
#' * [rowSums()], [colSums()], [rowMeans()] and [colMeans()].
#' * [sweep()] and [scale()].
#' * [cov()], [var()] and [cor()] by Pearson's method, with `use` of `"everything"`, `"all.obs"`,
#'   `"complete.obs"` or `"na.or.complete"`.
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

# nolint start: object_name_linter.

total_of <- function(name, x, na.rm) .Call(C_fold_all, name, x, na.rm)

#' @export
Summary.d_array <- function(..., na.rm = FALSE) {
  name <- .Generic # nolint: object_usage_linter.
  if (...length() > 1) {
    return(combined_summary(name, list(...), check_flag(na.rm)))
  }
  part <- partial_summary(name, ..1, na.rm)
  if (length(part) == 1) part else do.call(name, list(part, na.rm = na.rm))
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

# A few R values that have the same summary. One alone is the summary.
partial_summary <- function(name, x, na.rm) {
  switch(name,
    sum = .Call(C_fold_all, name, x, na.rm),
    prod = product_of(x, na.rm),
    range = c(partial_summary("min", x, na.rm), partial_summary("max", x, na.rm)),
    any = ,
    all = .Call(C_verdict, name == "any", as_logical(x), na.rm),
    partial_extreme(name, x, na.rm)
  )
}

partial_extreme <- function(name, x, na.rm) {
  value <- .Call(C_fold_all, name, x, na.rm)
  if (is.infinite(value) && total_of("count", x, TRUE) == 0) numeric() else value
}

# Products are taken in parts, which can overflow or underflow where base R's running product does
# not. Between these sizes none has; beyond them base R takes over.
is_moderate <- function(sizes) isTRUE(all(sizes > 1e-150 & sizes < 1e150))

product_of <- function(x, na.rm) {
  value <- total_of("prod", x, na.rm)
  if (is_moderate(abs(value))) value else prod(d_getVector(x), na.rm = na.rm)
}

running_product <- function(x) {
  result <- .Call(C_scan, "prod", x)
  moderate <- length(x) == 0 || is_moderate(range(abs(result)))
  if (moderate) result else beside(cumprod(d_getVector(x)), x)
}

#' @export
mean.d_array <- function(x, trim = 0, na.rm = FALSE, ...) {
  if (!missing(trim)) {
    refuse_option(check_number(trim) > 0, "`trim`")
  }
  total_of("sum", x, na.rm) / if (na.rm) total_of("count", x, TRUE) else prod(x@shape)
}

#' @export
anyNA.d_array <- function(x, recursive = FALSE) total_of("count", x, TRUE) < length(x)

setMethod("rowSums", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  .Call(C_fold_lines, x, TRUE, FALSE, na.rm, dims)
})
setMethod("colSums", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  .Call(C_fold_lines, x, FALSE, FALSE, na.rm, dims)
})
setMethod("rowMeans", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  .Call(C_fold_lines, x, TRUE, TRUE, na.rm, dims)
})
setMethod("colMeans", "d_array", function(x, na.rm = FALSE, dims = 1, ...) {
  .Call(C_fold_lines, x, FALSE, TRUE, na.rm, dims)
})

setMethod("which", "d_array", function(x, arr.ind = FALSE, useNames = TRUE) {
  if (type_of(x) != "logical") {
    abort("argument", "`x` must be logical, not {type_of(x)}.")
  }
  if (check_flag(arr.ind) || !is.null(names(x))) {
    return(beside(base::which(d_getArray(x), arr.ind, useNames), x))
  }
  .Call(C_true_positions, x)
})

# nolint end

setMethod("norm", c("d_array", "missing"), function(x, type, ...) .Call(C_norm, x, "O"))

setMethod("norm", c("d_array", "character"), function(x, type, ...) {
  .Call(C_norm, x, type[1]) %||% if (anyNA(x)) NA_real_ else svd(x, 0, 0)$d[1]
})
