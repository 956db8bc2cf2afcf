#' Level 3 BLAS: matrix products
#'
#' `d_gemm()` sets `c = alpha * op(a) %*% op(b) + beta * c`. `d_symm()` sets
#' `c = alpha * a %*% b + beta * c` for a symmetric `a`, which `side = "R"` puts on the right.
#'
#' @inheritParams d_gemv
#' @param a,b Matrices: device objects or R data.
#' @param c A device matrix to write into, or `NULL` to allocate one.
#' @param transa,transb `"N"`, or `"T"` to use the transpose of `a` or `b`.
#' @param side `"L"` or `"R"`: the side on which `a` stands.
#' @return `c`: invisibly if it was given, and otherwise visibly.
#' @inherit d_dot seealso
#' @examples
#' a <- d_setMatrix(matrix(1:6, 2))
#' c <- d_gemm(a, a, transb = "T")
#' d_symm(c, a)
#' @export
d_gemm <- function(a, b, c = NULL, alpha = 1, beta = 0, transa = "N", transb = "N") {
  written(c, .Call(C_gemm, a, b, c, alpha, beta, transa, transb))
}

#' @rdname d_gemm
#' @export
d_symm <- function(a, b, c = NULL, alpha = 1, beta = 0, uplo = "U", side = "L") {
  written(c, .Call(C_symm, a, b, c, alpha, beta, uplo, side))
}

#' Level 3 BLAS: symmetric updates
#'
#' `d_syrk()` sets `c = alpha * tcrossprod(a) + beta * c`, and `d_syr2k()` sets
#' `c = alpha * (tcrossprod(a, b) + tcrossprod(b, a)) + beta * c`. A given `c` has only its triangle
#' `uplo` written. One that is allocated has both.
#'
#' @inheritParams d_gemm
#' @param trans `"N"`, or `"T"` for `crossprod()` in place of `tcrossprod()`.
#' @inherit d_gemm return seealso
#' @examples
#' d_syrk(d_setMatrix(cars), trans = "T")
#' d_syr2k(d_setMatrix(cars), cars^2, trans = "T")
#' @export
d_syrk <- function(a, c = NULL, alpha = 1, beta = 0, trans = "N", uplo = "U") {
  written(c, .Call(C_syrk, a, c, alpha, beta, trans, uplo))
}

#' @rdname d_syrk
#' @export
d_syr2k <- function(a, b, c = NULL, alpha = 1, beta = 0, trans = "N", uplo = "U") {
  written(c, .Call(C_syr2k, a, b, c, alpha, beta, trans, uplo))
}

#' Level 3 BLAS: triangular products and solves
#'
#' For a triangular `a`, `d_trmm()` sets `b = alpha * op(a) %*% b`, and `d_trsm()` does the same
#' with the inverse of `op(a)`. `side = "R"` puts that on the right. As in BLAS, a zero on the
#' diagonal is not an error, and gives `Inf` or `NaN`.
#'
#' @inheritParams d_gemm
#' @inheritParams d_trmv
#' @param a A square matrix: a device object or R data.
#' @param b A device matrix, which is overwritten.
#' @param alpha A number.
#' @param transa `"N"`, or `"T"` to use the transpose of `a`.
#' @return `b`, invisibly.
#' @inherit d_dot seealso
#' @examples
#' a <- matrix(c(2, 0, 1, 4), 2)
#' inverse <- print(d_trsm(a, d_setMatrix(diag(2))))
#' print(d_trmm(a, inverse))
#' @export
d_trmm <- function(a, b, alpha = 1, transa = "N", uplo = "U", side = "L", diag = "N") {
  invisible(.Call(C_trmm, a, b, alpha, transa, uplo, side, diag))
}

#' @rdname d_trmm
#' @export
d_trsm <- function(a, b, alpha = 1, transa = "N", uplo = "U", side = "L", diag = "N") {
  invisible(.Call(C_trsm, a, b, alpha, transa, uplo, side, diag))
}

#' Sums, transposes and diagonal scaling
#'
#' `d_geam()` sets `c = alpha * op(a) + beta * op(b)`; note that `beta` is 0 unless it is given.
#' `d_dgmm()` sets `c = diag(x) %*% a`, or `a %*% diag(x)` with `side = "R"`.
#'
#' @inheritParams d_gemm
#' @inheritParams d_trmv
#' @param x A vector: a device object or R data.
#' @param side `"L"` to scale the rows, or `"R"` to scale the columns.
#' @inherit d_gemm return seealso
#' @examples
#' a <- d_setMatrix(matrix(1:4, 2))
#' d_geam(a, a, beta = -1, transb = "T")
#' d_dgmm(a, c(1, 10))
#' @export
d_geam <- function(a, b, c = NULL, alpha = 1, beta = 0, transa = "N", transb = "N") {
  written(c, .Call(C_geam, a, b, c, alpha, beta, transa, transb))
}

#' @rdname d_geam
#' @export
d_dgmm <- function(a, x, c = NULL, side = "L", incx = 1) {
  written(c, .Call(C_dgmm, a, x, c, side, incx))
}
