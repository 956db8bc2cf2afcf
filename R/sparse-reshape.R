#' @export
t.d_sparse <- function(x) {
  format <- switch(check_sparse(x)@format,
    csr = "csc",
    csc = ,
    vector = "csr",
    x@format
  )
  operator <- flip(check_not_batch(x)@operator)
  in_format(operator, format, rev(matrix_shape(x)), rev(x@labels), x@block)
}

setMethod("diag", "d_sparse", function(x = 1, nrow, ncol, names = TRUE) {
  makes_matrix <- length(check_sparse(x)@shape) != 2 || !missing(nrow) || !missing(ncol)
  refuse_option(makes_matrix, "Making a sparse diagonal matrix")
  places <- .Call(C_sparse_sequence, x@parts$values, min(x@shape)) + 1L
  named_diagonal(values_at(x, places, places), x@labels, names)
})

# The operator of these rows of another, from 1.
rows_at <- function(operator, positions) .Call(C_sparse_take_rows, operator, positions)

# The positions from 1 and the names that a subscript selects along one dimension.
sparse_axis <- function(x, k, index) {
  found <- resolve_subscript(list(index), x@shape[k], all_labels(x)[[k]], TRUE)
  if (anyNA(found$positions)) {
    abort("argument", "A subscript of a sparse object must not have missing values.")
  }
  found
}

#' @export
`[.d_sparse` <- function(x, i, j, ..., drop = TRUE) {
  count <- nargs() - 1 - !missing(drop)
  if (count < 2) {
    return(if (missing(i)) with_values(x, NULL) else sparse_elements(x, on_host(i)))
  }
  if (count != length(check_sparse(x)@shape)) {
    abort("argument", "`x` has {length(x@shape)} dimension{?s}, not {count}.")
  }
  if (count == 3) {
    x <- batch_member(x, later_subscripts(environment(), count)[[1]])
  }
  axes <- list(if (!missing(i)) sparse_axis(x, 1, i), if (!missing(j)) sparse_axis(x, 2, j))
  result <- sparse_block(x, axes)
  if (check_flag(drop) && any(result@shape == 1) && count == 2) drop(densified(result)) else result
}

# The axis that needs no transposition goes first.
sparse_block <- function(x, axes) {
  operator <- operator_of(x)
  shape <- x@shape
  labels <- all_labels(x)
  format <- if (is_by_columns(x@format)) "csc" else "csr"
  for (k in if (format == "csc") 2:1 else 1:2) {
    axis <- axes[[k]]
    if (!is.null(axis)) {
      operator <- flip(rows_at(flip(operator, k == 2), axis$positions), k == 2)
      shape[k] <- length(axis$positions)
      labels[k] <- list(if (shape[k] > 0) axis$names)
    }
  }
  in_format(operator, format, shape, labels)
}

batch_member <- function(x, index) {
  k <- if (!is.symbol(index)) sparse_axis(x, 3, index)$positions
  refuse_option(length(k) != 1, "Taking other than one matrix from a batch")
  rows <- rows_at(stacked_rows(x), (k - 1) * x@shape[1] + seq_len(x@shape[1]))
  in_format(rows, "csr", x@shape[1:2], all_labels(x)[1:2])
}

sparse_elements <- function(x, index) {
  shape <- matrix_shape(check_not_batch(x))
  coordinates <- is.matrix(index) && !is.logical(index) && identical(ncol(index), length(dim(x)))
  places <- if (coordinates) {
    coordinate_positions(x, index)
  } else {
    resolve_subscript(list(index), length(x), NULL, FALSE)$positions
  }
  places <- beside(places - 1, zeros_beside(x, 0))
  values <- values_at(x, places %% shape[1] + 1, places %/% shape[1] + 1)
  drop(replace(values, is.na(places), NA))
}

# nolint start: object_name_linter.

#' @export
cbind.d_sparse <- function(..., deparse.level = 1) bind_operands(list(...), 2)

#' @export
rbind.d_sparse <- function(..., deparse.level = 1) bind_operands(list(...), 1)

# nolint end

# A dense vector is one line, which is recycled, and which its tag names.
bind_operands <- function(operands, along) {
  operands <- Filter(Negate(is.null), operands)
  first <- Find(is_sparse, operands)
  like <- check_sparse(first, "...")@parts$values
  breadth <- dim(Find(function(x) !is.null(dim(x)), operands))[3 - along] %||% length(first)
  tags <- names(operands) %||% character(length(operands))
  bind_sparse(along = along, unname(Map(operands, tags, f = function(x, tag) {
    if (!is.null(dim(x))) {
      return(as_sparse_matrix(sparse_beside(x, like, "...")))
    }
    if (length(x) == 1 && !is_sparse(x)) {
      x <- rep(x, breadth)
    }
    line <- as_sparse_matrix(sparse_beside(x, like, "..."))
    line@labels <- as_labels(list(all_labels(line)[[1]], if (nzchar(tag)) tag))
    if (along == 1) t(line) else line
  })))
}

# Joins matrices as rows of CSR or columns of CSC, which need no sorting.
bind_sparse <- function(matrices, along) {
  extents <- vapply(matrices, function(x) x@shape[along], 0)
  breadth <- unique(vapply(matrices, function(x) x@shape[3 - along], 0))
  if (length(breadth) > 1) {
    abort("argument", "The operands must have the same number of {c('columns', 'rows')[along]}.")
  }
  lines <- .Call(C_sparse_stack, lapply(matrices, function(x) flip(x@operator, along == 2)))
  own_names <- lapply(matrices, function(x) all_labels(x)[[along]])
  names <- if (any(lengths(own_names) > 0)) {
    unlist(Map(own_names, extents, f = function(names, extent) names %||% character(extent)))
  }
  shared <- Find(Negate(is.null), lapply(matrices, function(x) all_labels(x)[[3 - along]]))
  order <- c(along, 3 - along)
  in_format(
    flip(lines, along == 2), c("csr", "csc")[along], c(sum(extents), breadth)[order],
    list(if (any(nzchar(names))) names, shared)[order]
  )
}
