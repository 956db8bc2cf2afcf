#' @name device-indexing
#' @importFrom utils head tail
NULL

#' @export
t.d_array <- function(x) .Call(C_transpose, x)

#' @export
`dim<-.d_array` <- function(x, value) {
  if (is.null(value)) {
    return(shaped(d_clone(x), length(x)))
  }
  shaped(d_clone(x), vapply(on_host(value), check_count, 0, "value", USE.NAMES = FALSE))
}

#' @export
`dimnames<-.d_array` <- function(x, value) shaped(d_clone(x), x@shape, checked_labels(x, value))

checked_labels <- function(x, value) {
  if (length(x@shape) == 1 && !is.null(value)) {
    abort("argument", "`x` is a vector, so it has no dimnames.")
  }
  if (length(check_list(value)) > length(x@shape)) {
    abort("argument", "`value` must have at most {length(x@shape)} elements.")
  }
  labels <- c(value, vector("list", length(x@shape) - length(value)))
  labels[] <- Map(labels, x@shape, f = function(names, extent) {
    if (!length(names) %in% c(0, extent)) {
      abort("argument", "`value` has {length(names)} name{?s} for a dimension of {extent}.")
    }
    if (length(names) > 0) as.character(names)
  })
  if (length(x@shape) > 1) labels else x@labels
}

#' @export
`names<-.d_array` <- function(x, value) {
  if (length(x@shape) > 1) {
    refuse_option(!is.null(value), "Naming the elements of a matrix")
    return(d_clone(x))
  }
  if (length(value) > length(x)) {
    abort("argument", "`value` has {length(value)} names for {length(x)} element{?s}.")
  }
  shaped(d_clone(x), x@shape, list(if (!is.null(value)) as.character(value)[seq_along(x)]))
}

#' @export
rep.d_array <- function(x, ...) {
  positions <- blaming("The repeats are not valid", rep(seq_along(x), ...))
  x[positions, drop = FALSE]
}

#' @export
c.d_array <- function(..., use.names = TRUE) { # nolint: object_name_linter.
  operands <- lapply(list(...), function(x) if (is.data.frame(x)) as.matrix(x) else x)
  result <- .Call(C_concatenate, operands)
  named <- check_flag(use.names) && length(c(names(operands), unlist(lapply(operands, names)))) > 0
  stand_in <- function(x) stats::setNames(raw(length(x)), names(x))
  shaped(result, result@shape, list(if (named) names(unlist(lapply(operands, stand_in)))))
}

# nolint start: object_name_linter.

#' @export
cbind.d_array <- function(..., deparse.level = 1) {
  .Call(C_bind_lines, list(...), substitute(list(...)), 2L, deparse.level)
}

#' @export
rbind.d_array <- function(..., deparse.level = 1) {
  .Call(C_bind_lines, list(...), substitute(list(...)), 1L, deparse.level)
}

# nolint end

#' @export
head.d_array <- function(x, n = 6L, ...) {
  if (length(x@shape) == 1) {
    x[head(seq_along(x), n), drop = FALSE]
  } else {
    utils::head.matrix(x, n, ...)
  }
}

#' @export
tail.d_array <- function(x, n = 6L, ...) {
  if (length(x@shape) == 1) {
    x[tail(seq_along(x), n), drop = FALSE]
  } else {
    utils::tail.matrix(x, n, ...)
  }
}
