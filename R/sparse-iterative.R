#' Solve sparse systems
#'
#' `d_cg()` runs conjugate gradients on a symmetric positive definite matrix, `d_bicgstab()` the
#' stabilised biconjugate gradients on any square one, and `d_lsqr()` LSQR on a least squares
#' problem. They work in double precision, and warn if they do not converge.
#'
#' [backsolve()] and [forwardsolve()] solve with one triangle of a sparse matrix on its back end.
#' [solve()] and [determinant()] use a direct factorisation from the Matrix package, on the host.
#'
#' @param a A sparse device matrix, or a matrix of the Matrix package.
#' @param b,x0 Numeric vectors, in R or on the device: the right-hand side, and a start or `NULL`
#'   for zeros.
#' @param tol A number: the length of `b - a x` to reach, relative to that of `b`. `d_lsqr()` also
#'   stops once the normal equations hold to this tolerance.
#' @param maxit A whole number of iterations, or `NULL` for ten times the columns of `a`.
#' @param precondition `"jacobi"` to scale by the diagonal, or `"none"`.
#' @return A list of the solution `x` on the device, the number of `iterations`, the relative
#'   `residual` of that solution, and whether it has `converged`.
#' @examples
#' a <- d_setSparse(Matrix::bandSparse(50, k = -1:1, diagonals = cbind(rep(-1, 50), 2.5, -1)))
#' result <- d_cg(a, rep(1, 50))
#' result[-1]
#' max(abs(result$x - solve(a, rep(1, 50))))
#' d_bicgstab(a, rep(1, 50))$iterations
#' d_lsqr(a[, 1:3], rep(1, 50))$x
#' @aliases backsolve,d_sparse,ANY-method backsolve,d_sparse,d_array-method
#'   forwardsolve,d_sparse,ANY-method forwardsolve,d_sparse,d_array-method
#' @export
d_cg <- function(a, b, tol = 1e-8, maxit = NULL, x0 = NULL, precondition = "jacobi") {
  iterate("cg", a, b, tol, maxit, x0, precondition)
}

#' @rdname d_cg
#' @export
d_bicgstab <- function(a, b, tol = 1e-8, maxit = NULL, x0 = NULL, precondition = "jacobi") {
  iterate("bicgstab", a, b, tol, maxit, x0, precondition)
}

#' @rdname d_cg
#' @export
d_lsqr <- function(a, b, tol = 1e-8, maxit = NULL, x0 = NULL) {
  iterate("lsqr", a, b, tol, maxit, x0, "none")
}

# In the order of the enum in src/sparse/krylov.h.
krylov_methods <- c("cg", "bicgstab", "lsqr")

iterate <- function(method, a, b, tol, maxit, x0, precondition) {
  a <- check_not_batch(product_matrix(a, b, x0), "a")
  shape <- matrix_shape(a)
  if (method != "lsqr") {
    check_square(a)
  }
  check_all_finite(a@parts$values, "a", rows = FALSE)
  zeros <- zeros_beside(a, shape[2])
  as_doubles_of <- function(given, size, name) {
    given <- check_all_finite(beside(given, zeros, name), name)
    if (length(given) != size) {
      abort("argument", "`{name}` must have {size} element{?s} to match `a`, not {length(given)}.")
    }
    shaped(d_clone(given, "double"), size)
  }
  b <- as_doubles_of(b, shape[1], "b")
  x <- if (is.null(x0)) zeros else as_doubles_of(x0, shape[2], "x0")
  jacobi <- match_choice(precondition, c("jacobi", "none")) == 1
  most <- .Machine$integer.max
  outcome <- .Call(
    C_sparse_iterate, match(method, krylov_methods), a@operator, b,
    if (jacobi) jacobi_scales(a, method) else zeros + 1, x, check_number(tol, positive = TRUE),
    check_count(maxit %||% min(10 * shape[2], most), "maxit", max = most)
  )
  if (!outcome$converged) {
    warn_of_stopping(method, outcome)
  }
  x <- shaped(d_clone(x, real_type(a@parts$values)), shape[2], list(colnames(a)))
  c(list(x = x), outcome[c("iterations", "residual", "converged")])
}

jacobi_scales <- function(a, method) {
  diagonal <- d_clone(diag(as_sparse_matrix(a), names = FALSE), "double")
  if (method == "cg" && min(diagonal) <= 0) {
    abort("numeric", "`a` is not positive definite: its diagonal holds {min(diagonal)}.")
  }
  1 / replace(diagonal, diagonal == 0, 1)
}

# Without cli, whose formatting takes as long as hundreds of iterations.
warn_of_stopping <- function(method, outcome) {
  advice <- if (!outcome$broke_down) {
    "Raise `maxit` or `tol`."
  } else if (method == "cg") {
    "`a` is not positive definite."
  } else {
    "The method broke down, and `a` may be singular."
  }
  signal_warning(sprintf(
    "The relative residual is %.3g after %d iteration%s, so `d_%s()` did not converge. %s",
    outcome$residual, outcome$iterations, if (outcome$iterations == 1) "" else "s", method, advice
  ))
}
