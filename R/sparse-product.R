#' Products with a sparse matrix
#'
#' `d_csrmv()` computes `y = alpha op(a) x + beta y`, and `d_csrmm()` the same for matrices `b` and
#' `c`. As in the Matrix package, an entry that is not stored passes over `NA`, `NaN` and `Inf`.
#'
#' [`%*%`][matmult], [crossprod()], [tcrossprod()] and [d_gram()] take sparse operands on either
#' side. The product of two sparse matrices is sparse, and any other is dense.
#'
#' A matrix keeps what its products need, until it is freed: its transpose after the first product
#' that takes it, and a packed copy once repeated products repay one. Results have the same bits
#' with and without that copy.
#'
#' @param a A sparse device matrix in any format, or a matrix of the Matrix package. `d_csrmv()` also
#'   takes a batch, for which `x` and `y` have a column for each matrix.
#' @param x,b A vector or a matrix, in R or on the device.
#' @param y,c A device object to write into, or `NULL` to allocate one.
#' @param alpha,beta Numbers. With a `beta` of 0 the output is not read.
#' @param trans `"N"` for `a`, or `"T"` for its transpose.
#' @return The output: invisibly if it was given.
#' @examples
#' a <- d_coo(c(1, 1, 2), c(1, 3, 2), c(2, -1, 4), c(2, 3))
#' d_csrmv(a, 1:3)
#' d_csrmm(a, diag(2), trans = "T")
#' tcrossprod(a)
#' @aliases %*%,d_sparse,ANY-method %*%,ANY,d_sparse-method %*%,d_sparse,d_sparse-method
#'   %*%,d_sparse,d_array-method %*%,d_array,d_sparse-method crossprod,d_sparse,ANY-method
#'   crossprod,ANY,d_sparse-method crossprod,d_sparse,d_sparse-method
#'   crossprod,d_sparse,d_array-method crossprod,d_array,d_sparse-method
#'   tcrossprod,d_sparse,ANY-method tcrossprod,ANY,d_sparse-method
#'   tcrossprod,d_sparse,d_sparse-method tcrossprod,d_sparse,d_array-method
#'   tcrossprod,d_array,d_sparse-method
#' @export
d_csrmv <- function(a, x, y = NULL, alpha = 1, beta = 0, trans = "N") {
  a <- product_matrix(a, x, y)
  result <- .Call(C_sparse_product, a@operator, x, y, alpha, beta, trans, TRUE, FALSE)
  if (is.null(y) && a@format == "batch") {
    result <- shaped(result, c(length(result) / a@shape[3], a@shape[3]))
  }
  written(y, result)
}

#' @rdname d_csrmv
#' @export
d_csrmm <- function(a, b, c = NULL, alpha = 1, beta = 0, trans = "N") {
  a <- as_sparse_matrix(product_matrix(a, b, c), "a", convert = FALSE)
  written(c, .Call(C_sparse_product, a@operator, b, c, alpha, beta, trans, FALSE, FALSE))
}

# `a` as a sparse device object, beside the first device object among the others.
product_matrix <- function(a, ...) {
  if (!is_host_sparse(a)) {
    return(check_sparse(a))
  }
  sparse_beside(a, Find(is_device, list(...)) %||% d_zeros(0), "a")
}

# Each of two operands on the device: as a sparse object if it is sparse anywhere.
sparse_or_dense <- function(x, y) {
  like <- check_sparse(if (is_sparse(x)) x else y, "x")@parts$values
  place <- function(z, name) {
    if (is_sparse(z) || is_host_sparse(z)) sparse_beside(z, like, name) else beside(z, like, name)
  }
  list(place(x, "x"), place(y, "y"))
}

# op(x) op(y). A vector is a column, or a row where only that conforms.
sparse_multiply <- function(x, y, flips) {
  operands <- sparse_or_dense(x, y)
  shapes <- Map(operands, c("x", "y"), f = function(z, name) {
    matrix_shape(if (is_sparse(z)) as_sparse_matrix(z, name, convert = FALSE) else z, name)
  })
  extent <- function(k, margin) shapes[[k]][if (flips[k]) 3 - margin else margin]
  for (k in 2:1) {
    is_vector <- length(operands[[k]]@shape) == 1
    if (is_vector && extent(1, 2) != extent(2, 1)) {
      flips[k] <- !flips[k]
      flips[k] <- xor(flips[k], extent(1, 2) != extent(2, 1))
    }
  }
  if (extent(1, 2) != extent(2, 1)) {
    abort(
      "argument", "Non-conformable arguments: the left factor is {extent(1, 1)} x {extent(1, 2)}",
      "and the right one {extent(2, 1)} x {extent(2, 2)}."
    )
  }
  names_along <- function(k, margin) {
    matrix <- length(operands[[k]]@shape) == 2
    if (matrix) all_labels(operands[[k]])[if (flips[k]) 3 - margin else margin] else list(NULL)
  }
  shape <- c(extent(1, 1), extent(2, 2))
  labels <- c(names_along(1, 1), names_along(2, 2))
  factors <- Map(oriented, operands, flips, c("x", "y"))
  if (is_sparse(operands[[1]]) && is_sparse(operands[[2]])) {
    return(in_format(.Call(C_sparse_combine, factors[[1]], factors[[2]], TRUE), "csr", shape, labels))
  }
  result <- if (is_sparse(operands[[1]])) {
    times_dense(factors[[1]], operands[[2]], flips[2])
  } else {
    t(times_dense(flip(factors[[2]]), operands[[1]], !flips[1]))
  }
  shaped(result, shape, labels)
}

oriented <- function(x, flipped, name) {
  if (is_sparse(x)) {
    operator <- as_sparse_matrix(x, name, convert = FALSE)@operator
    if (flipped) flip(operator) else operator
  }
}

times_dense <- function(operator, x, flipped = FALSE) {
  .Call(C_sparse_product, operator, if (flipped) t(x) else x, NULL, 1, 0, "N", FALSE, TRUE)
}

set_sparse_method("%*%", function(x, y) sparse_multiply(x, y, c(FALSE, FALSE)))

set_sparse_method("crossprod", function(x, y = NULL, ...) {
  sparse_multiply(x, y %||% x, c(TRUE, FALSE))
})

set_sparse_method("tcrossprod", function(x, y = NULL, ...) {
  sparse_multiply(x, y %||% x, c(FALSE, TRUE))
})

sparse_gram <- function(x, y, w) {
  operands <- sparse_or_dense(x, y %||% x)
  right <- operands[[2]]
  if (!is.null(w)) {
    if (length(w) != right@shape[1]) {
      abort("argument", "`w` must have {right@shape[1]} elements to match the rows, not {length(w)}.")
    }
    right <- right * c(w, use.names = FALSE)
  }
  crossprod(operands[[1]], right)
}
