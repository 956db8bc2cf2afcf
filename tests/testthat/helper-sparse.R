# Sparse matrices for the tests. Their values are small whole numbers unless others are given, so
# that sums are exact in any order.

all_formats <- c("csr", "csc", "coo", "bsr")

to_sparse <- function(x, format = "csr", type = "double") d_setSparse(x, format, type, block = 3)

# Row i gets lengths[i] entries, in columns that `columns(row, count)` draws.
with_row_lengths <- function(lengths, cols, values = function(n) sample(c(-4:-1, 1:4), n, TRUE),
                             columns = anywhere) {
  anywhere <- function(row, count) sample.int(cols, count, useHash = 2 * count < cols)
  Matrix::sparseMatrix(
    rep(seq_along(lengths), lengths), as.integer(unlist(Map(columns, seq_along(lengths), lengths))),
    x = as.double(values(sum(lengths))), dims = c(length(lengths), cols)
  )
}

small_sparse <- function(rows, cols, named = FALSE) {
  x <- with_row_lengths(rbinom(rows, cols, 0.4), cols)
  if (named) {
    dimnames(x) <- list(letters[seq_len(rows)], LETTERS[seq_len(cols)])
  }
  x
}

densely <- function(x) {
  if (methods::is(x, "d_sparse")) {
    x <- d_convert(x, "dense")
  }
  if (methods::is(x, "Matrix")) as.matrix(x) else to_host(x)
}

# Evaluates each expression with base R on dense copies of `inputs`, and with those of them that are
# sparse on the device in each format. Either both fail, or both give the same values and names.
expect_like_dense <- function(expressions, inputs, formats = all_formats) {
  attempt <- function(code, values) {
    result <- tryCatch(suppressWarnings(densely(eval(code, values))), error = identity)
    if (is.integer(result)) result + 0 else result
  }
  expected <- lapply(expressions, attempt, lapply(inputs, densely))
  for (format in formats) {
    placed <- lapply(inputs, function(x) if (methods::is(x, "Matrix")) to_sparse(x, format) else x)
    found <- Map(disagreement, lapply(expressions, attempt, placed), expected, 1e-10)
    wrong <- lengths(found) > 0
    testthat::expect(
      !any(wrong), paste(format, as.character(expressions)[wrong], found[wrong], collapse = "\n")
    )
  }
}

real_matrix <- function(name) Matrix::readMM(test_data_path("matrices", paste0(name, ".mtx")))

matrix_data <- function(name) {
  get(utils::data(list = name, package = "Matrix", envir = environment()))
}

as_general <- function(x) Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), x)

grid_laplacian <- function(side) {
  line <- Matrix::bandSparse(side, k = -1:1, diagonals = cbind(rep(-1, side), 2, -1))
  Matrix::kronecker(line, Matrix::Diagonal(side)) + Matrix::kronecker(Matrix::Diagonal(side), line)
}
