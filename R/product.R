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

matrix_product <- function(x, y) {
  result <- .Call(C_product, x, y, NULL)
  with_product_names(result, margin_names(x, 1), margin_names(y, 2))
}

# One element of a matrix's dimnames, in a list.
margin_names <- function(x, margin) {
  labels <- dimnames(if (is.data.frame(x)) as.matrix(x) else x)
  if (length(labels) == 2) labels[margin] else list(NULL)
}

with_product_names <- function(result, rows, cols) {
  if (!is.null(rows[[1]]) || !is.null(cols[[1]])) {
    attr(result, "labels") <- c(rows, cols)
  }
  result
}

set_binary_method("%*%", matrix_product)

cross_product <- function(x, y, trans) {
  margin <- if (trans == "T") 2 else 1
  result <- .Call(C_cross_product, x, y, trans, NULL)
  with_product_names(result, margin_names(x, margin), margin_names(y %||% x, margin))
}

set_binary_method("crossprod", function(x, y = NULL, ...) cross_product(x, y, "T"))
set_binary_method("tcrossprod", function(x, y = NULL, ...) cross_product(x, y, "N"))

# nolint start: object_name_linter.
set_binary_method("outer", function(X, Y, FUN = "*", ...) {
  name <- operator_name(match.fun(FUN))
  operands <- together(list(X, Y))
  x <- c(operands[[1]], use.names = FALSE)
  y <- c(operands[[2]], use.names = FALSE)
  result <- if (is.null(name)) {
    d_clone(beside(match.fun(FUN)(rep(x, length(y)), rep(y, each = length(x)), ...), x))
  } else {
    .Call(C_by_column, name, if (identical(FUN, "*")) as_real(x) else x, y)
  }
  shaped(
    result, unlist(lapply(operands, methods::slot, "shape")),
    unlist(lapply(unname(operands), all_labels), recursive = FALSE)
  )
})

set_binary_method("kronecker", function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  operands <- lapply(together(list(X, Y)), as_column, "X")
  x <- operands[[1]]
  y <- operands[[2]]
  slow <- lapply(1:2, function(k) rep(seq_len(x@shape[k]), each = y@shape[k]))
  fast <- lapply(1:2, function(k) rep(seq_len(y@shape[k]), x@shape[k]))
  labels <- if (check_flag(make.dimnames) && length(c(x@labels, y@labels)) > 0) {
    Map(
      all_labels(x), all_labels(y), slow, fast,
      f = function(a, b, i, j) paste(a[i], b[j], sep = ":")
    )
  }
  left <- gather(if (identical(FUN, "*")) as_real(x) else x, slow[[1]], slow[[2]])
  result <- beside(match.fun(FUN)(left, gather(y, fast[[1]], fast[[2]]), ...), x)
  shape <- if (is.null(dim(X)) && is.null(dim(Y))) length(result) else lengths(slow)
  shaped(result, shape, unname(as.list(labels))[seq_along(shape)])
})
# nolint end
