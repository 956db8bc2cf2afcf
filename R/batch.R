#' Batches of matrices
#'
#' A batch is an array of three dimensions, whose matrices are `a[, , k]`. These functions apply
#' [`%*%`][matmult], [chol()] and [solve()] to each of them. An error names the matrix that failed.
#'
#' @param a,b Arrays of three dimensions with the same number of matrices, on the device or in R.
#'   For `d_batch_gemm()`, one may be a matrix, which then serves the whole batch.
#' @param tol A number: the least reciprocal condition number that is not an error.
#' @return A new device array.
#' @examples
#' a <- d_setArray(array(c(2, 1, 1, 2, 4, 0, 0, 9), c(2, 2, 2)))
#' d_getArray(d_batch_chol(a))
#' d_getArray(d_batch_gemm(a, d_batch_solve(a, array(1, c(2, 1, 2)))))
#' @name device-batches
NULL

#' @rdname device-batches
#' @export
d_batch_gemm <- function(a, b) .Call(C_batch_product, a, b)

#' @rdname device-batches
#' @export
d_batch_chol <- function(a) .Call(C_batch_cholesky, a)

#' @rdname device-batches
#' @export
d_batch_solve <- function(a, b, tol = .Machine$double.eps) {
  .Call(C_batch_solve, a, b, check_number(tol))
}
