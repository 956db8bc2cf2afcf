#' Factorisations of device matrices
#'
#' These follow base R, through cuSOLVER or LAPACK. They work in double precision, also for floats.
#' A matrix that is singular or not positive definite is an error of class `gpublas_error_numeric`,
#' by base R's tests.
#'
#' * [chol()] without pivoting, [chol2inv()], [backsolve()] and [forwardsolve()].
#' * [solve()], [determinant()] and [det()].
#' * [qr()] with base R's default pivoting, and [qr.coef()], [qr.fitted()], [qr.resid()], [qr.qy()],
#'   [qr.qty()], [qr.Q()], [qr.R()], [qr.X()] and [qr.solve()]. Its result has the class `d_qr`, and
#'   holds its reflectors as LAPACK does.
#' * [eigen()] of a symmetric matrix, and [svd()]. The signs of their vectors are arbitrary.
#'
#' @examples
#' x <- d_setMatrix(cbind(1, cars$speed))
#' solve(crossprod(x), crossprod(x, cars$dist))
#' qr.coef(qr(x), cars$dist)
#' eigen(crossprod(x))$values
#' @name device-factorisations
#' @aliases chol2inv,d_array-method eigen,d_array-method svd,d_array-method
#'   backsolve,d_array,ANY-method backsolve,ANY,d_array-method backsolve,d_array,d_array-method
#'   forwardsolve,d_array,ANY-method forwardsolve,ANY,d_array-method
#'   forwardsolve,d_array,d_array-method
#' @exportMethod chol2inv backsolve forwardsolve eigen svd
NULL

#' @export
chol.d_array <- function(x, pivot = FALSE, ...) {
  refuse_option(check_flag(pivot), "`pivot = TRUE`")
  check_square(x)
  .Call(C_cholesky, x)
}

setMethod("chol2inv", "d_array", function(x, size = NCOL(x), ...) {
  .Call(C_cholesky_inverse, x, size)
})

# nolint start: object_name_linter.
set_binary_method("backsolve", function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE,
                                        ...) {
  .Call(C_triangular_solve, r, x, k %||% 1, upper.tri, transpose)
})

set_binary_method("forwardsolve", function(l, x, k = ncol(l), upper.tri = FALSE,
                                           transpose = FALSE) {
  .Call(C_triangular_solve, l, x, k %||% 1, upper.tri, transpose)
})

setMethod("eigen", "d_array", function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
  check_square(x)
  if (missing(symmetric)) {
    # Values that are not finite are refused later.
    symmetric <- !isTRUE(sum(abs(x - t(x))) > 100 * epsilon_of(x) * sum(abs(x)))
  }
  refuse_option(!check_flag(symmetric), "`eigen()` of a matrix that is not symmetric")
  parts <- .Call(C_symmetric_eigen, x, !check_flag(only.values))
  result <- list(values = parts$values, vectors = if (!only.values) parts$left)
  if (only.values) result else structure(result, class = "eigen")
})
# nolint end

epsilon_of <- function(x) if (type_of(x) == "float") 2^-23 else .Machine$double.eps

#' @export
solve.d_array <- function(a, b, tol = NULL, ...) {
  check_square(a)
  if (!missing(b) && is.null(b)) {
    abort_expecting("b", "numeric or logical", b)
  }
  .Call(C_solve, a, if (!missing(b)) b, check_number(tol %||% epsilon_of(a), "tol"))
}

#' @export
determinant.d_array <- function(x, logarithm = TRUE, ...) {
  if (length(x@shape) != 2 || x@shape[1] != x@shape[2]) {
    abort("argument", "`x` must be a square matrix.")
  }
  result <- .Call(C_determinant, x)
  modulus <- if (check_flag(logarithm)) result$modulus else exp(result$modulus)
  structure(
    list(modulus = structure(modulus, logarithm = logarithm), sign = result$sign), class = "det"
  )
}

setMethod("svd", "d_array", function(x, nu = min(n, p), nv = min(n, p), ...) {
  n <- matrix_shape(x)[1]
  p <- matrix_shape(x)[2]
  if (n * p == 0) {
    abort("argument", "`x` must not be empty.")
  }
  wanted <- c(u = check_count(nu, max = n), v = check_count(nv, max = p))
  # The position in the enum of src/dense/factorise.h.
  parts <- .Call(C_svd, x, 1L + any(wanted > 0) + any(wanted > min(n, p)))
  vectors <- Map(parts[c("left", "right")], wanted, f = function(x, count) {
    if (count == ncol(x)) x else x[, seq_len(count), drop = FALSE]
  })
  c(list(d = parts$values), stats::setNames(vectors, names(wanted))[wanted > 0])
})
