#' @name device-indexing
#' @importFrom utils head tail
NULL

#' @export
t.d_array <- function(x) {
  labels <- if (length(x@shape) == 1) list(NULL, names(x)) else rev(x@labels)
  shape <- rev(matrix_shape(x))
  shaped(if (min(shape) == 1) d_clone(x) else .Call(C_transpose, x), shape, labels)
}

#' @export
`dim<-.d_array` <- function(x, value) {
  if (is.null(value)) {
    return(shaped(d_clone(x), length(x)))
  }
  shaped(d_clone(x), vapply(on_host(value), check_count, 0, "value", USE.NAMES = FALSE))
}

#' @export
`dimnames<-.d_array` <- function(x, value) {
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
  shaped(d_clone(x), x@shape, if (length(x@shape) > 1) labels else x@labels)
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
  shaped(gather(x, positions), length(positions), list(names(x)[positions]))
}

#' @export
c.d_array <- function(..., use.names = TRUE) { # nolint: object_name_linter.
  operands <- together(Filter(Negate(is.null), list(...)))
  sizes <- vapply(operands, function(x) as.double(length(x)), 0)
  result <- allocate_beside(operands[[1]], sum(sizes), widest_type(operands))
  for (k in seq_along(operands)) {
    .Call(C_scatter, result, run(sum(sizes[seq_len(k - 1)]) + 1, sizes[k]), NULL, operands[[k]])
  }
  named <- check_flag(use.names) && length(c(names(operands), unlist(lapply(operands, names)))) > 0
  stand_in <- function(x) stats::setNames(raw(length(x)), names(x))
  shaped(result, sum(sizes), list(if (named) names(unlist(lapply(operands, stand_in)))))
}

# nolint start: object_name_linter.

#' @export
cbind.d_array <- function(..., deparse.level = 1) {
  bind(list(...), substitute(list(...)), 2, deparse.level)
}

#' @export
rbind.d_array <- function(..., deparse.level = 1) {
  bind(list(...), substitute(list(...)), 1, deparse.level)
}

# nolint end

# Joins operands along one dimension. A vector is one line, and is recycled along the other.
bind <- function(operands, call, along, deparse_level) {
  tags <- names(operands) %||% character(length(operands))
  symbols <- vapply(as.list(call)[-1], function(x) if (is.symbol(x)) as.character(x) else "", "")
  tags[tags == "" & deparse_level > 0] <- symbols[tags == "" & deparse_level > 0]
  operands <- together(lapply(unname(operands), `%||%`, logical()))
  across <- 3 - along
  is_matrix <- vapply(operands, function(x) length(x@shape) == 2, TRUE)
  sizes <- vapply(operands, function(x) if (length(x@shape) == 2) x@shape[across] else length(x), 0)
  size <- if (any(is_matrix)) unique(sizes[is_matrix]) else max(sizes)
  if (length(size) > 1) {
    abort("argument", "The matrices must have the same number of {c('rows', 'columns')[across]}.")
  }
  if (any(sizes > 0 & size > 0 & size %% sizes != 0)) {
    warn_of_recycling()
  }
  counts <- unlist(Map(operands, is_matrix, f = function(x, is_matrix) {
    if (is_matrix) x@shape[along] else as.double(length(x) > 0 || all(sizes == 0))
  }))
  order <- c(along, across)
  shape <- c(sum(counts), size)[order]
  result <- allocate_beside(operands[[1]], shape, widest_type(operands))
  for (k in seq_along(operands)) {
    axes <- list(run(sum(counts[seq_len(k - 1)]) + 1, counts[k]), run(1, size))[order]
    .Call(C_scatter, result, axes[[1]], axes[[2]], operands[[k]])
  }
  shaped(result, shape, bound_labels(operands, tags, counts, along, size)[order])
}

# The names along the joined dimension and across it.
bound_labels <- function(operands, tags, counts, along, size) {
  joined <- unlist(use.names = FALSE, Map(operands, tags, counts, f = function(x, tag, count) {
    if (length(x@shape) == 2) all_labels(x)[[along]] %||% character(count) else rep(tag, count)
  }))
  shared <- lapply(operands, function(x) if (is.matrix(x)) all_labels(x)[[3 - along]] else names(x))
  list(
    if (any(nzchar(joined))) joined, Find(function(names) size > 0 && length(names) == size, shared)
  )
}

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
