#' @name device-factorisations
#' @aliases qr.coef,d_qr-method qr.fitted,d_qr-method qr.resid,d_qr-method qr.qy,d_qr-method
#'   qr.qty,d_qr-method qr.Q,d_qr-method qr.R,d_qr-method qr.X,d_qr-method qr.solve,d_qr-method
#'   qr.solve,d_array-method
#' @exportMethod qr.coef qr.fitted qr.resid qr.qy qr.qty qr.Q qr.R qr.X qr.solve
NULL

methods::setOldClass("d_qr")

# Base R moves a column to the end if the earlier ones leave less than `tol` of its length. R has
# the same lengths and angles as x, so where that may happen, base R finds the order from R.
#' @export
qr.d_array <- function(x, tol = 1e-07, LAPACK = FALSE, ...) { # nolint: object_name_linter.
  refuse_option(check_flag(LAPACK), "`LAPACK = TRUE`")
  parts <- .Call(C_householder, x, check_number(tol))
  shape <- parts$qr@shape
  found <- list(rank = as.integer(min(shape)), pivot = seq_len(shape[2]))
  if (parts$doubtful) {
    found <- base::qr(d_getMatrix(upper_rows(parts$qr, found$rank)), tol)
    if (is.unsorted(found$pivot)) {
      parts <- .Call(C_householder, x[, found$pivot, drop = FALSE], tol)
    }
  }
  result <- list(
    qr = parts$qr, rank = found$rank, qraux = parts$qraux, pivot = found$pivot, type = real_type(x)
  )
  class(result) <- "d_qr"
  result
}

upper_rows <- function(x, count) {
  .Call(C_upper_triangle, block_of(x, list(seq_len(count), seq_len(ncol(x)))))
}

in_type_of <- function(qr, x) if (qr$type == "float") d_clone(x, "float") else x

reflect <- function(qr, y, trans, count = qr$rank) {
  matrix_shape(y <- beside(y, qr$qr, "y"))
  .Call(C_reflect, qr$qr, qr$qraux, count, trans, y)
}

# Q times the part of Q'y that is `kept`.
project <- function(qr, y, kept) reflect(qr, reflect(qr, y, "T") * kept, "N")

setMethod("qr.qy", "d_qr", function(qr, y) in_type_of(qr, reflect(qr, y, "N")))
setMethod("qr.qty", "d_qr", function(qr, y) in_type_of(qr, reflect(qr, y, "T")))

setMethod("qr.fitted", "d_qr", function(qr, y, k = qr$rank) {
  qr$rank <- check_count(k, max = qr$rank)
  in_type_of(qr, project(qr, y, seq_len(nrow(qr$qr)) <= k))
})

setMethod("qr.resid", "d_qr", function(qr, y) {
  in_type_of(qr, project(qr, y, seq_len(nrow(qr$qr)) > qr$rank))
})

setMethod("qr.coef", "d_qr", function(qr, y) {
  rotated <- reflect(qr, y, "T")
  solved <- if (qr$rank > 0) backsolve(qr$qr, rotated, qr$rank) else head(rotated, 0)
  # Rows beyond the rank are NA.
  order <- order(qr$pivot)
  rows <- replace(order, order > qr$rank, NA)
  kept <- seq_along(rotated@shape)
  labels <- list(colnames(qr$qr)[order], colnames(rotated))
  result <- as_column(solved)[rows, , drop = FALSE]
  in_type_of(qr, shaped(result, result@shape[kept], labels[kept]))
})

setMethod("qr.R", "d_qr", function(qr, complete = FALSE, ...) {
  count <- if (check_flag(complete)) nrow(qr$qr) else min(dim(qr$qr))
  labels <- replace(all_labels(qr$qr), 1, list(rownames(qr$qr)[seq_len(count)]))
  in_type_of(qr, shaped(upper_rows(qr$qr, count), c(count, ncol(qr$qr)), labels))
})

setMethod("qr.Q", "d_qr", function(qr, complete = FALSE, Dvec) { # nolint: object_name_linter.
  count <- if (check_flag(complete)) nrow(qr$qr) else min(dim(qr$qr))
  qr.qy(qr, diag(beside(if (missing(Dvec)) 1 else Dvec, qr$qr), nrow(qr$qr), count))
})

# Its arguments differ between versions of R. The generic copies a default that reads base's `R`.
utils::globalVariables("R")
setMethod("qr.X", "d_qr", function(qr, complete = FALSE, ncol = NULL) {
  refuse_option(check_flag(complete) || !missing(ncol), "`complete` or `ncol`")
  x <- reflect(qr, qr.R(qr, complete = TRUE), "N", length(qr$qraux))
  in_type_of(qr, x[, order(qr$pivot), drop = FALSE])
})

#' @export
solve.d_qr <- function(a, b, ...) {
  if (a$rank != min(dim(a$qr))) {
    abort("numeric", "`a` is singular: its rank is {a$rank}.")
  }
  if (missing(b)) {
    b <- diag(check_square(a$qr, "a"))
    colnames(b) <- rownames(a$qr)
  }
  result <- qr.coef(a, b)
  result[is.na(result)] <- 0
  result
}

setMethod("qr.solve", "d_qr", function(a, b, tol = 1e-07) solve(a, b))
setMethod("qr.solve", "d_array", function(a, b, tol = 1e-07) solve(qr(a, tol), b))
