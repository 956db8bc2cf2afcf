#' Matrix product of device objects
#'
#' `x %*% y` follows base R in shapes and dimnames, and returns a new device matrix. That is float
#' if the device operands are, and double if either is.
#'
#' @param x,y At least one [device object][d_array-class]. The other may be R data, which are
#'   uploaded.
#' @return A device matrix.
#' @examples
#' x <- d_setMatrix(matrix(1:4, 2))
#' x %*% x
#' c(1, -1) %*% x
#' @name matrix-product
#' @aliases %*%,d_array,ANY-method %*%,ANY,d_array-method %*%,d_array,d_array-method
#' @usage \S4method{\%*\%}{d_array,ANY}(x, y)
#' @exportMethod %*%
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

setMethod("%*%", c("d_array", "ANY"), matrix_product)
setMethod("%*%", c("ANY", "d_array"), matrix_product)
setMethod("%*%", c("d_array", "d_array"), matrix_product)
