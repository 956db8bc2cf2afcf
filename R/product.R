#' Matrix product of device objects
#'
#' `x %*% y` follows base R in shapes and dimnames, and returns a new device matrix.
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
  left <- operand_dimnames(x)
  right <- operand_dimnames(y)
  if (!is.null(left) || !is.null(right)) {
    attr(result, "labels") <- as_labels(c((left %||% list(NULL))[1], (right %||% list(NULL))[2]))
  }
  result
}

operand_dimnames <- function(x) {
  labels <- dimnames(if (is.data.frame(x)) as.matrix(x) else x)
  if (length(labels) == 2) labels
}

setMethod("%*%", c("d_array", "ANY"), matrix_product)
setMethod("%*%", c("ANY", "d_array"), matrix_product)
setMethod("%*%", c("d_array", "d_array"), matrix_product)
