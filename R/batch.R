#' Batches of matrices
#'
#' A batch is an array of three dimensions, whose matrices are `a[, , k]`. These functions apply
#' [`%*%`][matmult], [chol()] and [solve()] to each of them. An error names the matrix that failed.
#'
#' @param a,b Arrays of three dimensions with the same number of matrices, on the device or in R.
#'   For
#'   `d_batch_gemm()`, one may be a matrix, which then serves the whole batch.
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
d_batch_gemm <- function(a, b) {
  operands <- batch_operands(list(a = a, b = b), 2:3)
  a <- operands$a
  b <- operands$b
  check_depth(a, b)
  batch <- if (length(a@shape) == 3) a else check_rank(b, "b", 3)
  labels <- c(all_labels(a)[1], all_labels(b)[2], all_labels(batch)[3])
  .Call(C_batch_product, a, b, c(a@shape[1], b@shape[2], batch@shape[3]), as_labels(labels))
}

#' @rdname device-batches
#' @export
d_batch_chol <- function(a) .Call(C_batch_cholesky, check_squares(batch_operands(list(a = a), 3)$a))

#' @rdname device-batches
#' @export
d_batch_solve <- function(a, b, tol = .Machine$double.eps) {
  operands <- batch_operands(list(a = a, b = b), 3)
  check_depth(check_squares(operands$a), operands$b)
  labels <- c(all_labels(operands$a)[2], all_labels(operands$b)[2:3])
  .Call(C_batch_solve, operands$a, operands$b, check_number(tol), as_labels(labels))
}

batch_operands <- function(operands, ranks) {
  if (!any(vapply(operands, is_device, TRUE))) {
    operands[[1]] <- d_setArray(operands[[1]])
  }
  operands <- Map(check_rank, together(operands), names(operands), list(ranks))
  counts <- unique(unlist(lapply(operands, function(x) x@shape[-(1:2)])))
  if (length(counts) > 1) {
    abort("argument", "`a` has {counts[1]} matrices and `b` has {counts[2]}.")
  }
  operands
}

check_rank <- function(x, name, ranks) {
  if (!length(x@shape) %in% ranks) {
    abort("argument", "`{name}` must have 3 dimensions, not {length(x@shape)}.")
  }
  x
}

check_squares <- function(a) {
  if (a@shape[1] != a@shape[2] || a@shape[1] == 0) {
    abort("argument", "`a` must hold square matrices, not ones of {a@shape[1]} x {a@shape[2]}.")
  }
  a
}

check_depth <- function(a, b) {
  if (a@shape[2] != b@shape[1]) {
    abort("argument", "`a` has {a@shape[2]} column{?s} and `b` has {b@shape[1]} row{?s}.")
  }
}
