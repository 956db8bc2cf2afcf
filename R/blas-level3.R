#' Matrix product
#'
#' Computes `c = alpha * op(a) %*% op(b) + beta * c`.
#'
#' @param a,b Matrices: device objects, or R data, which are uploaded.
#' @param c A device matrix to write into, or `NULL` to allocate one.
#' @param alpha,beta Numbers. With `beta = 0`, `c` is not read.
#' @param transa,transb `"N"`, or `"T"` to use the transpose of `a` or `b`.
#' @return `c`: invisibly if it was given, and otherwise visibly.
#' @examples
#' a <- d_setMatrix(matrix(1:6, 2))
#' d_gemm(a, a, transb = "T")
#' @export
d_gemm <- function(a, b, c = NULL, alpha = 1, beta = 0, transa = "N", transb = "N") {
  written(c, .Call(C_gemm, a, b, c, alpha, beta, transa, transb))
}

# A routine's result is visible only if the routine allocated it.
written <- function(output, result) if (is.null(output)) result else invisible(result)
