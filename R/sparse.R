#' Make and read sparse device objects
#'
#' Every index is checked before anything is read through it. Entries may come in any order, and
#' those in one place are added up.
#'
#' @param x For `d_setSparse()`: any matrix of the Matrix package, a dense matrix in R or on the
#'   device, or a sparse device object. A `sparseVector` gives a sparse vector, and a list of
#'   matrices of one size gives a batch. For `d_coo()`: the values. Otherwise a sparse device
#'   object.
#' @param format One of `"csr"`, `"csc"`, `"coo"` and `"bsr"`. `d_convert()` also takes `"dense"`,
#'   and a dense `x`.
#' @param type `"double"` or `"float"`. `NULL` keeps that of a device object, and otherwise means
#'   double.
#' @param block A whole number: the side of the blocks of `"bsr"`.
#' @param rowptr Where each row starts, and then where the last one ends. They count from 0 or 1, as
#'   the first shows. Empty rows at the end may be left out or added.
#' @param colidx,i,j The column or row of each entry.
#' @param values,value A number for each stored entry.
#' @param dim Two whole numbers: the rows and columns.
#' @param index1 `FALSE` if row and column indices count from 0.
#' @param dir `"row"` or `"column"`: the order of the values within a BSR block.
#' @return A [sparse device object][d_sparse-class]. `d_getSparse()` returns a general matrix of the
#'   Matrix package, in triplet form for COO and otherwise by columns; or a `sparseVector`, or a
#'   list of matrices. `d_parts()` returns new device vectors in a list. Pointers count from 0.
#'   `d_values()` returns the last of those, and `d_nnz()` its length.
#' @examples
#' x <- d_setSparse(Matrix::bandSparse(4, k = 0:1, diagonals = list(1:4, -1:-3)))
#' lapply(d_parts(x), as.vector)
#' d_values(x) <- abs(d_values(x))
#' d_getSparse(d_convert(x, "coo"))
#' d_csr(c(0, 2, 3), c(1, 3, 2), c(5, 6, 7), dim = c(2, 3))
#' d_nnz(d_coo(c(1, 1, 2), c(3, 3, 2), c(5, 6, 7), dim = c(2, 3)))
#' @export
d_setSparse <- function(x, format = "csr", type = NULL, # nolint: object_name_linter.
                        block = NULL) {
  match_choice(format, sparse_formats)
  if (!is.null(type)) {
    match_choice(type, c("double", "float"))
  }
  if (is_sparse(x)) {
    type <- type %||% real_type(check_sparse(x)@parts$values)
    block <- block %||% if (x@format == "bsr") x@block
    x <- d_getSparse(x) # as d_setMatrix() does, this moves it to the current back end
  }
  if (is.list(x) && !is.data.frame(x)) {
    return(d_convert(sparse_batch(x, type %||% "double"), format))
  }
  if (is_device(x)) {
    return(d_convert(d_clone(x, type %||% real_type(x)), format, block))
  }
  d_convert(sparse_beside(x, d_zeros(0, type = type %||% "double")), format, block)
}

sparse_formats <- c("csr", "csc", "coo", "bsr")

is_host_sparse <- function(x) isS4(x) && inherits(x, c("sparseMatrix", "sparseVector"))

# Anything as a sparse object. R data go to the place and precision of the dense object `like`.
sparse_beside <- function(x, like, name = "x") {
  if (is_sparse(x)) {
    return(check_sparse(x, name))
  }
  if (!is_host_sparse(x)) {
    x <- beside(if (is_device(x)) x else as_plain_data(list(x), name) + 0, like, name)
    return(in_format(from_dense(x), "csr", matrix_shape(x), all_labels(as_column(x))))
  }
  if (inherits(x, "sparseVector")) {
    x <- methods::as(x, "dsparseVector")
    row <- build(c(0, length(x@i)), x@i, beside(x@x, like), c(1, x@length), TRUE, 1L)
    return(in_format(flip(row), "vector", x@length))
  }
  x <- Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), x)
  columns <- build(x@p, x@i, beside(x@x, like), rev(x@Dim), TRUE, names = c("x@p", "x@i", "x@x"))
  in_format(flip(columns), "csc", x@Dim, x@Dimnames)
}

sparse_batch <- function(matrices, type) {
  if (length(matrices) == 0) {
    abort("argument", "`x` must hold at least one matrix.")
  }
  like <- d_zeros(0, type = type)
  each <- lapply(matrices, function(x) as_sparse_matrix(sparse_beside(x, like)))
  shape <- each[[1]]@shape
  if (!all(vapply(each, function(x) identical(x@shape, shape), TRUE))) {
    abort("argument", "The matrices in `x` must all be {shape[1]} x {shape[2]}, as the first is.")
  }
  parts <- bind_sparse(unname(each), 1)@parts
  parts$values <- d_clone(parts$values, type)
  sparse_object("batch", parts, c(shape, length(each)), c(all_labels(each[[1]]), list(names(each))))
}

#' @rdname d_setSparse
#' @export
d_csr <- function(rowptr, colidx, values, dim, index1 = TRUE) {
  from_parts(list(rowptr = rowptr, colidx = colidx, values = values), dim, index1, "csr")
}

#' @rdname d_setSparse
#' @export
d_coo <- function(i, j, x, dim, index1 = TRUE) {
  from_parts(list(i = i, j = j, x = x), dim, index1, "coo")
}

from_parts <- function(parts, dim, index1, format) {
  shape <- vapply(check_numbers(dim, 2, "dim"), check_count, 0, "dim")
  values <- parts[[3]]
  if (!is_device(values)) {
    values <- as_plain_data(list(values), names(parts)[3])
  }
  operator <- build(
    parts[[1]], parts[[2]],
    if (is_device(values)) d_clone(values, real_type(values)) else as.double(values), shape,
    format == "csr", as.integer(check_flag(index1)), names(parts)
  )
  in_format(operator, format, shape)
}

#' @rdname d_setSparse
#' @export
d_getSparse <- function(x) { # nolint: object_name_linter.
  shape <- check_sparse(x)@shape
  if (x@format == "batch") {
    return(batch_to_host(x))
  }
  columns <- lapply(.Call(C_sparse_parts, flip(x@operator)), d_getVector)
  if (x@format == "vector") {
    return(Matrix::sparseVector(columns$values, columns$columns + 1L, shape))
  }
  kind <- if (is.logical(columns$values)) "lgCMatrix" else "dgCMatrix"
  result <- methods::new(
    methods::getClass(kind, where = asNamespace("Matrix")),
    i = columns$columns, p = columns$offsets, x = columns$values, Dim = as.integer(shape),
    Dimnames = all_labels(x)
  )
  if (x@format == "coo") methods::as(result, "TsparseMatrix") else result
}

batch_to_host <- function(x) {
  shape <- x@shape
  columns <- d_getSparse(in_format(flip(stacked_rows(x)), "csc", c(shape[2], shape[1] * shape[3])))
  each <- lapply(seq_len(shape[3]) - 1, function(k) {
    pointers <- columns@p[k * shape[1] + 0:shape[1] + 1]
    own <- pointers[1] + seq_len(pointers[length(pointers)] - pointers[1])
    Matrix::t(methods::initialize(
      columns,
      i = columns@i[own], p = pointers - pointers[1], x = columns@x[own],
      Dim = as.integer(shape[2:1]), Dimnames = all_labels(x)[2:1]
    ))
  })
  stats::setNames(each, all_labels(x)[[3]])
}

#' @rdname d_setSparse
#' @export
d_convert <- function(x, format, block = NULL) {
  match_choice(format, c(sparse_formats, "dense"))
  if (format == "dense") {
    return(if (is_device(x)) d_clone(x) else densified(check_sparse(x)))
  }
  x <- if (is_device(x)) sparse_beside(x, x) else check_sparse(x)
  if (x@format %in% c("vector", "batch")) {
    refuse_option(format != "csr", "Another format for a vector or a batch")
    return(with_values(x, NULL))
  }
  block <- block %||% if (x@format == "bsr") x@block
  side <- if (format == "bsr") check_count(block, min = 1, max = 1024)
  in_format(x@operator, format, x@shape, x@labels, side %||% 1)
}

#' @rdname d_setSparse
#' @export
d_parts <- function(x, index1 = TRUE, dir = "row") {
  by_column <- match_choice(dir, c("row", "column")) == 2
  parts <- check_sparse(x)@parts
  indices <- names(parts) %in% c("i", "j", "rowidx", "colidx")
  parts[indices] <- lapply(parts[indices], `+`, as.integer(check_flag(index1)))
  parts[!indices] <- lapply(parts[!indices], d_clone)
  if (by_column) {
    side <- x@block
    k <- .Call(C_sparse_sequence, parts$values, length(parts$values))
    parts$values <- pick(parts$values, k - k %% side^2 + k %% side * side + k %/% side %% side)
  }
  parts
}

#' @rdname d_setSparse
#' @export
d_values <- function(x) d_clone(check_sparse(x)@parts$values)

#' @rdname d_setSparse
#' @export
`d_values<-` <- function(x, value) {
  old <- check_sparse(x)@parts$values
  value <- beside(value, old, "value")
  if (length(value) != length(old)) {
    abort("argument", "`value` must have {length(old)} element{?s}, not {length(value)}.")
  }
  with_values(x, shaped(d_clone(value, real_type(old)), length(old)))
}

#' @rdname d_setSparse
#' @export
d_nnz <- function(x) {
  length(if (is_sparse(x)) x@parts$values else abort_expecting("x", "a sparse device object", x))
}

free_sparse <- function(x) {
  .Call(C_sparse_assign, x@operator, NULL)
  lapply(x@parts, d_free)
}
