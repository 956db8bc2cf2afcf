#' Weighted cross-product
#'
#' `crossprod(x, w * y)`, in one pass over tall matrices and without a weighted copy. On a GPU of
#' compute capability 9.0 it runs on the FP64 tensor cores.
#'
#' @param x A matrix: a dense or sparse device object, or R data. A vector is one column.
#' @param y A matrix with as many rows, or `NULL` for `x` itself. The result is then exactly
#'   symmetric.
#' @param ... Must be empty, so that `w` is named.
#' @param w A vector of one weight for each row, or `NULL` for ones. Weights may be negative.
#' @return A new device matrix, named by the columns of `x` and `y`.
#' @inherit d_dot seealso
#' @examples
#' # Weighted least squares
#' x <- d_setMatrix(cbind(intercept = 1, speed = cars$speed))
#' w <- 1 / cars$speed
#' solve(d_getMatrix(d_gram(x, w = w)), d_getMatrix(d_gram(x, cars$dist, w = w)))
#' @export
d_gram <- function(x, y = NULL, ..., w = NULL) {
  if (...length() > 0) {
    abort("argument", "`...` must be empty. Weights must be named: `w = `.")
  }
  if (is_sparse(x) || is_sparse(y)) sparse_gram(x, y, w) else .Call(C_gram, x, y, w)
}
