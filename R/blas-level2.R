#' Level 2 BLAS: matrix-vector products
#'
#' `y = alpha * op(A) %*% x + beta * y`, for a general (`d_gemv()`), general band (`d_gbmv()`),
#' symmetric (`d_symv()`), symmetric band (`d_sbmv()`) or symmetric packed (`d_spmv()`) matrix `A`.
#'
#' @inheritParams d_dot
#' @param a The matrix `A` in the routine's [storage][gpublas-blas]: a device object or R data.
#' @param x A vector: a device object or R data.
#' @param y A device vector to write into, or `NULL` to allocate one.
#' @param alpha,beta Numbers.
#' @param trans `"N"`, or `"T"` to use the transpose of `A`. Flags may be in either case.
#' @param uplo `"U"` or `"L"`: the triangle that is stored.
#' @param m A whole number: the rows of `A`.
#' @param kl,ku,k Whole numbers: the diagonals below, above, or on the side `uplo` of the main one.
#' @return `y`: invisibly if it was given, and otherwise visibly.
#' @inherit d_dot seealso
#' @examples
#' d_gemv(d_setMatrix(matrix(1:6, 2)), c(1, 0, -1))
#'
#' # Second differences: -2 on the diagonal and 1 beside it.
#' band <- rbind(c(NA, 1, 1, 1), -2)
#' d_sbmv(band, (1:4)^2)
#' d_gbmv(rbind(band, c(1, 1, 1, NA)), (1:4)^2, kl = 1, ku = 1)
#'
#' # Only the upper triangle is read.
#' d_symv(matrix(c(2, NA, 1, 3), 2), 1:2)
#' d_spmv(c(2, 1, 3), 1:2)
#' @export
d_gemv <- function(a, x, y = NULL, alpha = 1, beta = 0, trans = "N", incx = 1, incy = 1) {
  written(y, .Call(C_gemv, a, x, y, alpha, beta, trans, incx, incy))
}

#' @rdname d_gemv
#' @export
d_gbmv <- function(a, x, y = NULL, alpha = 1, beta = 0, trans = "N", m = NCOL(a), kl = NULL,
                   ku = NULL, incx = 1, incy = 1) {
  written(y, .Call(C_gbmv, a, x, y, alpha, beta, trans, m, kl, ku, incx, incy))
}

#' @rdname d_gemv
#' @export
d_symv <- function(a, x, y = NULL, alpha = 1, beta = 0, uplo = "U", incx = 1, incy = 1) {
  written(y, .Call(C_symv, a, x, y, alpha, beta, uplo, incx, incy))
}

#' @rdname d_gemv
#' @export
d_sbmv <- function(a, x, y = NULL, alpha = 1, beta = 0, uplo = "U", k = NROW(a) - 1, incx = 1,
                   incy = 1) {
  written(y, .Call(C_sbmv, a, x, y, alpha, beta, uplo, k, incx, incy))
}

#' @rdname d_gemv
#' @export
d_spmv <- function(a, x, y = NULL, alpha = 1, beta = 0, uplo = "U", incx = 1, incy = 1) {
  if (is_sparse(a) || is_host_sparse(a)) {
    abort(
      "argument", "`a` is a sparse matrix, but `d_spmv()` is BLAS's product with a symmetric",
      "packed one. The sparse product is `d_csrmv()`."
    )
  }
  written(y, .Call(C_spmv, a, x, y, alpha, beta, uplo, incx, incy))
}

#' Level 2 BLAS: triangular products and solves
#'
#' `d_trmv()`, `d_tbmv()` and `d_tpmv()` set `x = op(A) %*% x`, for a triangular `A` in full, band
#' or packed storage. `d_trsv()`, `d_tbsv()` and `d_tpsv()` set `x = solve(op(A), x)`. As in BLAS, a
#' zero on the diagonal is not an error, and gives `Inf` or `NaN`.
#'
#' @inheritParams d_gemv
#' @param x A device vector, which is overwritten.
#' @param diag `"N"`, or `"U"` to take the diagonal as ones without reading it.
#' @param k A whole number: the diagonals beside the main one.
#' @param incx A whole number other than 0: the step between the elements that are used.
#' @return `x`, invisibly.
#' @inherit d_dot seealso
#' @examples
#' a <- chol(matrix(c(4, 2, 2, 10), 2))
#' x <- d_setVector(c(1, 2))
#' print(d_trmv(a, x))
#' print(d_trsv(a, x))
#' packed <- a[upper.tri(a, diag = TRUE)]
#' print(d_tpsv(packed, d_tpmv(packed, x)))
#' band <- rbind(c(NA, a[1, 2]), diag(a))
#' print(d_tbsv(band, d_tbmv(band, x)))
#' @export
d_trmv <- function(a, x, trans = "N", uplo = "U", diag = "N", incx = 1) {
  invisible(.Call(C_trmv, a, x, trans, uplo, diag, incx))
}

#' @rdname d_trmv
#' @export
d_tbmv <- function(a, x, trans = "N", uplo = "U", diag = "N", k = NROW(a) - 1, incx = 1) {
  invisible(.Call(C_tbmv, a, x, trans, uplo, diag, k, incx))
}

#' @rdname d_trmv
#' @export
d_tpmv <- function(a, x, trans = "N", uplo = "U", diag = "N", incx = 1) {
  invisible(.Call(C_tpmv, a, x, trans, uplo, diag, incx))
}

#' @rdname d_trmv
#' @export
d_trsv <- function(a, x, trans = "N", uplo = "U", diag = "N", incx = 1) {
  invisible(.Call(C_trsv, a, x, trans, uplo, diag, incx))
}

#' @rdname d_trmv
#' @export
d_tbsv <- function(a, x, trans = "N", uplo = "U", diag = "N", k = NROW(a) - 1, incx = 1) {
  invisible(.Call(C_tbsv, a, x, trans, uplo, diag, k, incx))
}

#' @rdname d_trmv
#' @export
d_tpsv <- function(a, x, trans = "N", uplo = "U", diag = "N", incx = 1) {
  invisible(.Call(C_tpsv, a, x, trans, uplo, diag, incx))
}

#' Level 2 BLAS: rank-one and rank-two updates
#'
#' `d_ger()` adds `alpha * x %o% y` to a general matrix. `d_syr()` and `d_spr()` add
#' `alpha * x %o% x` to a symmetric matrix in full or packed storage, and `d_syr2()` and `d_spr2()`
#' add `alpha * (x %o% y + y %o% x)`.
#'
#' @inheritParams d_dot
#' @inheritParams d_gemv
#' @param a A device object in the routine's [storage][gpublas-blas], which is updated.
#' @param alpha A number.
#' @return `a`, invisibly.
#' @inherit d_dot seealso
#' @examples
#' print(d_ger(1:2, 1:3, d_zeros(2, 3)))
#' print(d_syr(1:3, d_zeros(3, 3), uplo = "L"))
#' print(d_syr2(1:3, 3:1, d_zeros(3, 3)))
#' print(d_spr(1:3, d_zeros(6)))
#' print(d_spr2(1:3, 3:1, d_zeros(6)))
#' @export
d_ger <- function(x, y, a, alpha = 1, incx = 1, incy = 1) {
  invisible(.Call(C_ger, x, y, a, alpha, incx, incy))
}

#' @rdname d_ger
#' @export
d_syr <- function(x, a, alpha = 1, uplo = "U", incx = 1) {
  invisible(.Call(C_syr, x, a, alpha, uplo, incx))
}

#' @rdname d_ger
#' @export
d_spr <- function(x, a, alpha = 1, uplo = "U", incx = 1) {
  invisible(.Call(C_spr, x, a, alpha, uplo, incx))
}

#' @rdname d_ger
#' @export
d_syr2 <- function(x, y, a, alpha = 1, uplo = "U", incx = 1, incy = 1) {
  invisible(.Call(C_syr2, x, y, a, alpha, uplo, incx, incy))
}

#' @rdname d_ger
#' @export
d_spr2 <- function(x, y, a, alpha = 1, uplo = "U", incx = 1, incy = 1) {
  invisible(.Call(C_spr2, x, y, a, alpha, uplo, incx, incy))
}
