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
#' @param a A sparse device matrix in any format, or a matrix of the Matrix package. `d_csrmv()`
#'   also takes a batch, for which `x` and `y` have a column for each matrix.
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
  a <- check_not_batch(product_matrix(a, b, c), "a")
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

# The extents and names of op(x). A vector is a column.
outline_of <- function(x, flipped, name) {
  shape <- matrix_shape(if (is_sparse(x)) check_not_batch(x, name) else x, name)
  labels <- if (length(x@shape) == 2) all_labels(x) else list(NULL, NULL)
  order <- if (flipped) 2:1 else 1:2
  list(shape = shape[order], labels = labels[order])
}

# Which operands to transpose: those asked for, unless a vector conforms only the other way round.
conforming_flips <- function(operands, flips) {
  is_vector <- vapply(operands, function(x) length(x@shape) == 1, TRUE)
  shapes <- function(flips) lapply(Map(outline_of, operands, flips, c("x", "y")), `[[`, "shape")
  for (turn in list(c(FALSE, FALSE), c(FALSE, TRUE), c(TRUE, FALSE))) {
    tried <- xor(flips, turn & is_vector)
    found <- shapes(tried)
    if (found[[1]][2] == found[[2]][1]) {
      return(tried)
    }
  }
  abort(
    "argument", "Non-conformable arguments: the factors are",
    "{vapply(shapes(flips), paste, '', collapse = ' x ')}."
  )
}

# op(x) op(y)
sparse_multiply <- function(x, y, flips) {
  operands <- sparse_or_dense(x, y)
  flips <- conforming_flips(operands, flips)
  left <- outline_of(operands[[1]], flips[1], "x")
  right <- outline_of(operands[[2]], flips[2], "y")
  shape <- c(left$shape[1], right$shape[2])
  labels <- c(left$labels[1], right$labels[2])
  operators <- Map(oriented, operands, flips)
  if (is.null(operators[[2]])) {
    shaped(times_dense(operators[[1]], operands[[2]], flips[2]), shape, labels)
  } else if (is.null(operators[[1]])) {
    shaped(t(times_dense(flip(operators[[2]]), operands[[1]], !flips[1])), shape, labels)
  } else {
    in_format(.Call(C_sparse_combine, operators[[1]], operators[[2]], TRUE), "csr", shape, labels)
  }
}

# NULL for a dense object.
oriented <- function(x, flipped) if (is_sparse(x)) flip(x@operator, flipped)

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
    w <- beside(w, Find(is_sparse, operands)@parts$values, "w")
    if (length(w) != right@shape[1]) {
      abort("argument", "`w` must have the {right@shape[1]} elements of a column, not {length(w)}.")
    }
    right <- right * c(w, use.names = FALSE)
  }
  crossprod(operands[[1]], right)
}
