#' Copy data to the device
#'
#' @param x A double, integer or logical vector or matrix, a data frame of such columns, a Matrix
#'   object, or a device object, which is copied to the current back end. `d_setMatrix()` makes a
#'   vector one column, and `d_setVector()` takes a matrix's elements in column order.
#' @param type A string: the type of the stored elements.
#' @return A [device object][d_array-class] with the names or dimnames of `x`.
#' @seealso [d_getMatrix()] for the way back.
#' @examples
#' d_setVector(c(a = 1, b = NA))
#' d_setMatrix(cars)
#' @export
d_setMatrix <- function(x, type = "double") { # nolint: object_name_linter.
  x <- as_storable(x, type)
  if (length(dim(x)) > 2) {
    abort_expecting("x", "a matrix or a vector", x)
  }
  if (is.matrix(x)) {
    set_array(x, type, dim(x), dimnames(x))
  } else {
    set_array(x, type, c(length(x), 1), list(names(x), NULL))
  }
}

#' @rdname d_setMatrix
#' @export
d_setVector <- function(x, type = "double") { # nolint: object_name_linter.
  x <- as_storable(x, type)
  set_array(x, type, length(x), list(names(x)))
}

set_array <- function(x, type, shape, labels) {
  .Call(C_set_array, x, type, as.double(shape), as_labels(labels))
}

#' Copy data back to R
#'
#' @param x A [device object][d_array-class]. `d_getMatrix()` makes a vector one column, and
#'   `d_getVector()` takes a matrix's elements in column order.
#' @param incx A whole number other than 0. Every `abs(incx)`-th element is taken, starting with the
#'   first; a negative `incx` returns those in reverse order, as BLAS visits them.
#' @return An R vector or matrix, with the object's names or dimnames.
#' @examples
#' x <- d_setMatrix(matrix(1:6, 2))
#' d_getMatrix(x)
#' d_getVector(x, incx = 2)
#' @export
d_getMatrix <- function(x) { # nolint: object_name_linter.
  shape <- check_device(x)@shape
  if (length(shape) > 2) {
    abort("argument", "`x` must be a matrix or a vector, not an array of {length(shape)} dimensions.")
  }
  if (length(shape) == 2) {
    get_array(x, shape, x@labels)
  } else {
    get_array(x, c(shape, 1), list(names(x), NULL))
  }
}

#' @rdname d_getMatrix
#' @export
d_getVector <- function(x, incx = 1) { # nolint: object_name_linter.
  if (identical(incx, 1)) {
    return(.Call(C_get_array, x, list(names = names(check_device(x)))))
  }
  values <- .Call(C_get_strided, x, incx)
  if (!is.null(names(x))) {
    taken <- seq(1, by = abs(incx), length.out = length(values))
    names(values) <- names(x)[if (incx < 0) rev(taken) else taken]
  }
  values
}

get_array <- function(x, shape, labels) {
  if (any(shape > .Machine$integer.max)) {
    abort("unsupported", "R allows no dimension beyond 2^31 - 1. Use `d_getVector()`.")
  }
  labels <- as_labels(labels)
  .Call(C_get_array, x, list(dim = shape, dimnames = if (length(labels) > 0) labels))
}

# The R value of a device object of any rank.
get_any <- function(x) {
  if (length(x@shape) == 1) d_getVector(x) else get_array(x, x@shape, x@labels)
}
