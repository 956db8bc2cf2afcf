# Triangular and direct solves with a sparse matrix.

sparse_triangular_solve <- function(r, x, k, upper, transpose) {
  r <- as_sparse_matrix(r, "r")
  k <- check_count(k, min = 1, max = min(r@shape))
  x <- beside(x, r@parts$values)
  if (matrix_shape(x)[1] < k) {
    abort("argument", "`x` must have at least {k} rows.")
  }
  zero <- which(d_getVector(diag(r))[seq_len(k)] == 0)
  if (length(zero) > 0) {
    abort("numeric", "The matrix is singular: its diagonal has a zero at position {zero[1]}.")
  }
  upper <- xor(check_flag(upper, "upper.tri"), check_flag(transpose))
  entries <- row_entries(flip(r@operator, transpose))
  inside <- if (upper) entries$i <= entries$j else entries$j <= entries$i
  kept <- lapply(entries, pick, which(inside & d_pmax(entries$i, entries$j) < k) - 1L)
  right <- block_of(x, list(seq_len(k), seq_len(NCOL(x)))[seq_along(x@shape)])
  .Call(C_sparse_triangular_solve, build(kept$i, kept$j, kept$x, c(k, k)), upper, right)
}

# nolint start: object_name_linter.
sparse_backsolve <- function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...) {
  sparse_triangular_solve(r, x, k, upper.tri, transpose)
}

sparse_forwardsolve <- function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  sparse_triangular_solve(l, x, k, upper.tri, transpose)
}
# nolint end

setMethod("backsolve", c("d_sparse", "ANY"), sparse_backsolve)
setMethod("backsolve", c("d_sparse", "d_array"), sparse_backsolve)
setMethod("forwardsolve", c("d_sparse", "ANY"), sparse_forwardsolve)
setMethod("forwardsolve", c("d_sparse", "d_array"), sparse_forwardsolve)

square_on_host <- function(x, name) {
  x <- as_sparse_matrix(x, name)
  check_square(x, name)
  check_all_finite(x@parts$values, name, rows = FALSE)
  Reduce(methods::as, c("dMatrix", "CsparseMatrix"), d_getSparse(x))
}

#' @export
solve.d_sparse <- function(a, b, tol = .Machine$double.eps, ...) {
  host <- square_on_host(a, "a")
  right <- if (missing(b)) diag(nrow(a)) else as_plain_data(list(on_host(b)), "b") + 0
  if (length(dim(right)) > 2) {
    abort_expecting("b", "a vector or a matrix", right)
  }
  if (NROW(right) != nrow(a)) {
    abort("argument", "`b` must have the {nrow(a)} rows of `a`, not {NROW(right)}.")
  }
  factors <- tryCatch(Matrix::lu(host), error = function(condition) {
    abort("numeric", "`a` is singular, or too large to factorise: {conditionMessage(condition)}")
  })
  pivots <- range(abs(Matrix::diag(factors@U)))
  if (pivots[1] <= check_number(tol) * pivots[2]) {
    abort("numeric", "`a` is computationally singular: its pivots' sizes span {pivots}.")
  }
  # P A Q' = L U
  rows <- as.matrix(right)[factors@p + 1L, , drop = FALSE]
  solution <- as.matrix(Matrix::solve(factors@U, Matrix::solve(factors@L, rows)))
  result <- beside(solution[order(factors@q), , drop = FALSE], a@parts$values)
  kept <- seq_len(1 + is.matrix(right))
  labels <- list(colnames(a), if (missing(b)) rownames(a) else colnames(right))
  shaped(result, result@shape[kept], labels[kept])
}

#' @export
determinant.d_sparse <- function(x, logarithm = TRUE, ...) {
  Matrix::determinant(square_on_host(x, "x"), check_flag(logarithm))
}
