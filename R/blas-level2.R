#' Matrix-vector product
#'
#' Computes `y = alpha * op(a) %*% x + beta * y`.
#'
#' @param a,x A matrix and a vector: device objects, or R data, which are uploaded.
#' @param y A device vector to write into, or `NULL` to allocate one.
#' @param alpha,beta Numbers. With `beta = 0`, `y` is not read.
#' @param trans `"N"`, or `"T"` to use the transpose of `a`.
#' @param incx,incy Whole numbers other than 0: the steps between the elements that are used.
#' @return `y`: invisibly if it was given, and otherwise visibly.
#' @examples
#' d_gemv(d_setMatrix(matrix(1:6, 2)), c(1, 0, -1))
#' @export
d_gemv <- function(a, x, y = NULL, alpha = 1, beta = 0, trans = "N", incx = 1, incy = 1) {
  written(y, .Call(C_gemv, a, x, y, alpha, beta, trans, incx, incy))
}
