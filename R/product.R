#' Products of device objects
#'
#' [`%*%`][matmult], [crossprod()], [tcrossprod()], [outer()] and [kronecker()] follow base R in
#' shapes and dimnames, and return a new device object. That is float if the device operands are,
#' and double if either is. One operand may be R data, which are uploaded. `kronecker()` takes only
#' matrices and vectors.
#'
#' @examples
#' x <- d_setMatrix(matrix(1:4, 2))
#' x %*% x
#' crossprod(x, c(1, -1))
#' @name matrix-product
#' @aliases %*%,d_array,ANY-method %*%,ANY,d_array-method %*%,d_array,d_array-method
#'   crossprod,d_array,ANY-method crossprod,ANY,d_array-method
#'   crossprod,d_array,d_array-method tcrossprod,d_array,ANY-method
#'   tcrossprod,ANY,d_array-method tcrossprod,d_array,d_array-method
#'   outer,d_array,ANY-method outer,ANY,d_array-method outer,d_array,d_array-method
#'   kronecker,d_array,ANY-method kronecker,ANY,d_array-method
#'   kronecker,d_array,d_array-method
#' @importFrom methods kronecker
#' @exportMethod %*% crossprod tcrossprod outer kronecker
NULL

set_binary_method("%*%", function(x, y) .Call(C_product, x, y))
set_binary_method("crossprod", function(x, y = NULL, ...) .Call(C_cross_product, x, y, "T"))
set_binary_method("tcrossprod", function(x, y = NULL, ...) .Call(C_cross_product, x, y, "N"))

# nolint start: object_name_linter.

# As in base R, "*" gives real numbers and the function `*` keeps integers.
set_binary_method("outer", function(X, Y, FUN = "*", ...) {
  .Call(C_outer, operator_name(FUN), X, Y, identical(FUN, "*")) %||%
    outer_by(together(list(X, Y)), match.fun(FUN), ...)
})

outer_by <- function(operands, FUN, ...) {
  x <- operands[[1]]
  y <- operands[[2]]
  down <- rep(c(x, use.names = FALSE), length(y))
  across <- rep(c(y, use.names = FALSE), each = length(x))
  result <- d_clone(beside(FUN(down, across, ...), x))
  shaped(result, c(x@shape, y@shape), c(all_labels(x), all_labels(y)))
}

set_binary_method("kronecker", function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  result <- .Call(C_kronecker, operator_name(FUN), X, Y, identical(FUN, "*"))
  if (!is.null(result) && missing(make.dimnames)) {
    return(result)
  }
  operands <- together(list(X, Y))
  x <- as_column(operands[[1]], "X")
  y <- as_column(operands[[2]], "Y")
  slow <- lapply(1:2, function(k) rep(seq_len(x@shape[k]), each = y@shape[k]))
  fast <- lapply(1:2, function(k) rep(seq_len(y@shape[k]), x@shape[k]))
  labels <- if (check_flag(make.dimnames) && length(c(x@labels, y@labels)) > 0) {
    Map(
      all_labels(x), all_labels(y), slow, fast,
      f = function(a, b, i, j) paste(a[i], b[j], sep = ":")
    )
  }
  spread <- function(x, places) x[places[[1]], places[[2]], drop = FALSE]
  result <- result %||% d_clone(beside(match.fun(FUN)(spread(x, slow), spread(y, fast), ...), x))
  shape <- if (is.null(dim(X)) && is.null(dim(Y))) length(result) else lengths(slow)
  shaped(result, shape, unname(as.list(labels))[seq_along(shape)])
})
# nolint end
