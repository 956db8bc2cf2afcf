# Between operators and the formats that objects are stored in. All work is on the back end.

# The values are taken over. Indices count from `base`.
build <- function(major, minor, values, shape, compressed = FALSE, base = 0L,
                  names = c("i", "j", "x")) {
  .Call(C_sparse_build, major, minor, values, as.double(shape), base, compressed, names)
}

flip <- function(operator, when = TRUE) if (when) .Call(C_sparse_flip, operator) else operator

# Elements at positions from 0, which are on the device.
pick <- function(x, positions) x[positions + 1L, drop = FALSE]

# The positions from 0 of the values that a sparse object must store.
stored_positions <- function(x) which(x != 0L | is.na(x)) - 1L

# The CSR parts of an operator, with the row of each entry.
row_entries <- function(operator) {
  parts <- .Call(C_sparse_parts, operator)
  rows <- .Call(C_sparse_rows, parts$offsets, length(parts$values))
  list(i = rows, j = parts$columns, x = parts$values)
}

# Rows and columns from 0, and values, in the order in which a matrix or vector stores them.
entries_of <- function(x) {
  if (!is_by_columns(x@format)) {
    return(row_entries(operator_of(x)))
  }
  stats::setNames(row_entries(flip(operator_of(x))), c("j", "i", "x"))
}

in_format <- function(operator, format, shape, labels = list(), block = 1) {
  if (format == "bsr") {
    return(sparse_object(format, block_parts(operator, shape, block), shape, labels, block = block))
  }
  stored <- .Call(C_sparse_settle, flip(operator, is_by_columns(format)))
  parts <- switch(format,
    coo = row_entries(stored),
    vector = .Call(C_sparse_parts, stored)[-1],
    .Call(C_sparse_parts, stored)
  )
  sparse_object(format, parts, shape, labels, flip(stored, is_by_columns(format)))
}

rebuild <- function(x) {
  parts <- x@parts
  shape <- x@shape
  compressed <- function(shape, values = parts$values) {
    build(parts[[1]], parts[[2]], values, shape, TRUE, names = names(parts))
  }
  switch(x@format,
    csr = compressed(shape),
    csc = flip(compressed(rev(shape))),
    coo = build(parts$i, parts$j, parts$values, shape),
    vector = flip(build(c(0, length(parts$i)), parts$i, parts$values, c(1, shape), TRUE)),
    bsr = from_blocks(compressed(ceiling(shape / x@block), parts$colidx), x),
    batch = {
      entries <- row_entries(stacked_rows(x))
      columns <- entries$j + entries$i %/% shape[1] * shape[2]
      build(entries$i, columns, entries$x, shape[1:2] * shape[3])
    }
  )
}

stacked_rows <- function(batch) {
  parts <- batch@parts
  shape <- c(batch@shape[1] * batch@shape[3], batch@shape[2])
  build(parts$rowptr, parts$colidx, parts$values, shape, TRUE, names = names(parts))
}

block_parts <- function(operator, shape, block) {
  entries <- row_entries(operator)
  rows <- entries$i %/% block
  cols <- entries$j %/% block
  pattern <- build(rows, cols, entries$x, ceiling(shape / block))
  parts <- .Call(C_sparse_parts, pattern)
  number <- .Call(C_sparse_find, pattern, rows + 1, cols + 1, FALSE) - 1
  places <- (number * block + entries$i %% block) * block + entries$j %% block + 1
  parts$values <- .Call(C_sparse_spread, entries$x, places, length(parts$columns) * block^2)
  parts
}

# The zeros that fill a block are no entries, so they pass over NaN as other zeros do.
from_blocks <- function(pattern, x) {
  block <- x@block
  blocks <- row_entries(pattern)
  places <- stored_positions(x@parts$values)
  rows <- pick(blocks$i, places %/% block^2) * block + places %/% block %% block
  cols <- pick(blocks$j, places %/% block^2) * block + places %% block
  inside <- which(rows < x@shape[1] & cols < x@shape[2]) - 1L
  build(pick(rows, inside), pick(cols, inside), pick(x@parts$values, pick(places, inside)), x@shape)
}

# Of a dense device matrix or vector.
from_dense <- function(x) {
  shape <- matrix_shape(x)
  values <- c(t(x), use.names = FALSE)
  places <- stored_positions(values)
  build(places %/% shape[2], places %% shape[2], as_stored_type(pick(values, places)), shape)
}

densified <- function(x) {
  entries <- entries_of(x)
  # The block diagonal of a batch folds onto its own rows.
  rows <- if (x@format == "batch") entries$i %% x@shape[1] else entries$i
  places <- entries$j * x@shape[1] + rows + 1
  shaped(.Call(C_sparse_spread, entries$x, places, length(x)), x@shape, x@labels)
}

as_stored_type <- function(values) {
  if (type_of(values) == "integer") d_clone(values, "double") else values
}

# The same pattern with new values, which are taken over; or with its own, for NULL.
with_values <- function(x, values) {
  parts <- check_sparse(x)@parts
  values <- if (!is.null(values)) as_stored_type(values)
  if (x@format %in% c("bsr", "batch")) {
    parts <- c(lapply(parts[1:2], d_clone), list(values %||% d_clone(parts$values)))
    return(sparse_object(x@format, parts, x@shape, x@labels, block = x@block))
  }
  turned <- is_by_columns(x@format)
  operator <- x@operator
  if (!is.null(values)) {
    operator <- flip(.Call(C_sparse_revalue, flip(operator, turned), values), turned)
  }
  in_format(operator, x@format, x@shape, x@labels)
}

check_not_batch <- function(x, name = "x") {
  if (check_sparse(x, name)@format == "batch") {
    abort("unsupported", "`{name}` is a batch. Take one of its matrices with `[, , k]`.")
  }
  x
}

# A vector becomes a column, and blocks become entries.
as_sparse_matrix <- function(x, name = "x") {
  switch(check_not_batch(x, name)@format,
    vector = in_format(x@operator, "csc", c(x@shape, 1)),
    bsr = in_format(x@operator, "csr", x@shape, x@labels),
    x
  )
}
