#' Share a block of a device object
#'
#' A view copies nothing: a routine that writes into it changes its parent. It keeps the parent's
#' memory alive and carries the distance between columns, so no routine takes a leading dimension.
#' One row or one column serves as a vector.
#'
#' @param x A device vector or matrix, or a view of one.
#' @param rows,cols Consecutive increasing indices, such as `3:7`, or `NULL` for all. A vector has
#'   only `rows`.
#' @return A device object of the class of `x`.
#' @examples
#' x <- d_setMatrix(matrix(1, 3, 4))
#' d_scal(d_view(x, 1:2, 2:3), 5)
#' x
#' @export
d_view <- function(x, rows = NULL, cols = NULL) {
  shape <- check_device(x)@shape
  if (length(shape) > 2) {
    abort(
      "argument", "`x` must be a matrix or a vector, not an array of {length(shape)} dimensions."
    )
  }
  if (length(shape) == 1 && !is.null(cols)) {
    abort_expecting("cols", "NULL for a vector", cols)
  }
  ranges <- list(check_range(rows, shape[1]), if (length(shape) == 2) check_range(cols, shape[2]))
  block_of(x, ranges[seq_along(shape)])
}

check_range <- function(x, extent, name = deparse(substitute(x))) {
  if (is.null(x)) {
    return(seq_len(extent))
  }
  if (!all(is.numeric(x), !isS4(x)) || anyNA(x) || !is_consecutive(x)) {
    abort_expecting(name, "consecutive increasing indices", x)
  }
  if (length(x) > 0 && (x[1] < 1 || x[length(x)] > extent)) {
    abort("argument", "`{name}` must lie from 1 to {extent}, not from {x[1]} to {x[length(x)]}.")
  }
  x
}

is_consecutive <- function(x) {
  n <- length(x)
  n == 0 || (is_whole(x) && x[n] - x[1] == n - 1 && !is.unsorted(x, strictly = TRUE))
}

# A view of these ranges, one for each of its dimensions.
block_of <- function(x, ranges) {
  corner <- vapply(ranges, function(range) if (length(range) > 0) range[1] - 1 else 0, 0)
  labels <- c(x@labels, list(NULL, NULL))[seq_along(ranges)]
  labels[] <- Map(function(names, range) if (length(range) > 0) names[range], labels, ranges)
  .Call(C_view, x, c(corner, 0), as.double(lengths(ranges)), as_labels(labels))
}
