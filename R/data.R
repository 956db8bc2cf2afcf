#' Copy data to the device
#'
#' @param x A double, integer or logical vector, matrix or array, a data frame of such columns, a
#'   Matrix object, or a device object, which is copied to the current back end. `d_setMatrix()`
#'   makes a vector one column, `d_setVector()` takes a matrix's elements in column order, and
#'   `d_setArray()` keeps any dimensions.
#' @param type A string: the type of the stored elements. Arithmetic is in `"double"` or `"float"`;
#'   `"integer"` and `"logical"` hold indices and masks, and refuse values that they would change.
#'   Every type keeps `NA` apart from `NaN` in storage. In arithmetic, `NA` may turn into `NaN`.
#' @return A [device object][d_array-class] with the names or dimnames of `x`.
#' @seealso [d_getMatrix()] for the way back.
#' @examples
#' d_setVector(c(a = 1, b = NA))
#' d_setMatrix(cars, type = "float")
#' d_setArray(array(1:24, 2:4), type = "integer")
#' @export
d_setMatrix <- function(x, type = "double") { # nolint: object_name_linter.
  .Call(C_set_array, x, type, 2L, NULL)
}

#' @rdname d_setMatrix
#' @export
d_setVector <- function(x, type = "double") { # nolint: object_name_linter.
  .Call(C_set_array, x, type, 1L, NULL)
}

#' @rdname d_setMatrix
#' @export
d_setArray <- function(x, type = "double") { # nolint: object_name_linter.
  .Call(C_set_array, x, type, 0L, NULL)
}

#' Copy data back to R
#'
#' @param x A [device object][d_array-class]. `d_getMatrix()` makes a vector one column,
#'   `d_getVector()` takes a matrix's elements in column order, and `d_getArray()` keeps any shape.
#' @param incx A whole number other than 0. Every `abs(incx)`-th element is taken, starting with the
#'   first; a negative `incx` returns those in reverse order, as BLAS visits them.
#' @return An R vector, matrix or array, with the object's names or dimnames. Floats become doubles.
#' @examples
#' x <- d_setMatrix(matrix(1:6, 2))
#' d_getMatrix(x)
#' d_getVector(x, incx = 2)
#' d_getArray(d_setArray(array(1:8, c(2, 2, 2))))
#' @export
d_getMatrix <- function(x) .Call(C_get_array, x, 2L) # nolint: object_name_linter.

#' @rdname d_getMatrix
#' @export
d_getVector <- function(x, incx = 1) { # nolint: object_name_linter.
  if (missing(incx)) {
    return(.Call(C_get_array, x, 1L))
  }
  values <- .Call(C_get_strided, x, incx)
  if (!is.null(names(x))) {
    taken <- seq(1, by = abs(incx), length.out = length(values))
    names(values) <- names(x)[if (incx < 0) rev(taken) else taken]
  }
  values
}

#' @rdname d_getMatrix
#' @export
d_getArray <- function(x) .Call(C_get_array, x, 0L) # nolint: object_name_linter.

#' Make a device object without R data
#'
#' `d_zeros()` makes zeros on the current back end. `d_clone()` copies an object, or the block that
#' a view shows, on the back end where it is.
#'
#' @param nrow,ncol Whole numbers. With `ncol = NULL` the result is a vector.
#' @param x A [dense][d_array-class] or [sparse][d_sparse-class] device object.
#' @param type A string, as in [d_setMatrix()]. For `d_clone()`, `NULL` keeps the type, and any type
#'   converts to `"double"` or `"float"`.
#' @return A new device object.
#' @examples
#' x <- d_zeros(2, 3)
#' d_clone(x, type = "float")
#' @export
d_zeros <- function(nrow, ncol = NULL, type = "double") {
  .Call(C_allocate, c(check_count(nrow), if (!is.null(ncol)) check_count(ncol)), type, NULL, TRUE)
}

#' @rdname d_zeros
#' @export
d_clone <- function(x, type = NULL) {
  if (!is_sparse(x)) {
    return(.Call(C_clone, x, type))
  }
  with_values(x, d_clone(check_sparse(x)@parts$values, type))
}
