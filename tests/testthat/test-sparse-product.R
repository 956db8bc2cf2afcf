withr::local_seed(2)

# Repeats each product until the matrix is packed, which must not change a bit.
expect_products <- function(a, type = "double", widths = c(1, 6), fill = exact_values) {
  for (trans in c("N", "T")) {
    host <- if (trans == "N") as_general(a) else Matrix::t(as_general(a))
    for (width in widths) {
      device <- d_setSparse(a, type = type)
      x <- matrix(fill(ncol(host) * width), ncol = width)
      placed <- d_setMatrix(x, type)
      results <- replicate(5, d_getMatrix(d_csrmm(device, placed, trans = trans)), FALSE)
      label <- paste(toString(dim(a)), type, trans, width)
      expect_equal(
        comparable(results[[1]]), comparable(unname(as.matrix(host %*% x))),
        tolerance = if (type == "float") 1e-4 else 1e-12, label = label
      )
      expect_true(identical(comparable(results[[5]]), comparable(results[[1]])), label = label)
    }
  }
}

test_that("products are right for every layout, at the edges of pieces and slices", {
  skip_on_cran()
  edges <- c(0:9, 31:33, 63:66, 127:130, 255:258, 1000)
  band <- function(row, count) row + sort(sample.int(2000, count))
  rare <- function(n) replace(rep(1, n), sample(n, 40), c(-1, 2:40))
  counts <- function(n) sample(0:255, n, TRUE)
  structures <- list(
    with_row_lengths(edges, 1000), with_row_lengths(edges, 1000, rnorm),
    with_row_lengths(rep(5, 97), 70000, rnorm), with_row_lengths(rep(20, 5000), 80, rnorm),
    with_row_lengths(rep(100, 3000), 120), with_row_lengths(rep(99, 3000), 120, counts),
    with_row_lengths(rep(7, 9000), 11000, rare, band),
    with_row_lengths(pmin(floor(1 / runif(9000)), 5000), 70000, rnorm),
    with_row_lengths(c(rep(1, 3000), 3000, rep(0, 40)), 3000), small_sparse(1, 1)
  )
  for (a in structures) {
    expect_products(a, fill = rnorm)
    expect_products(a, "float", widths = c(1, 4))
  }
  expect_products(Matrix::sparseMatrix(1:2, c(1, 2^24), x = c(2, 3)), widths = 1)
  expect_products(Matrix::sparseMatrix(rep(2, 11e5), 1:11e5, x = 2), widths = 1)
})

test_that("several columns are right on lattices, and on rows that cross several tiles", {
  skip_on_cran()
  lattice <- grid_laplacian(50)
  varied <- as_general(lattice)
  varied@x <- rnorm(length(varied@x))
  banded <- Matrix::bandSparse(1100, 1200, 0:89, matrix(rnorm(90 * 1200), 1200))
  counts <- with_row_lengths(c(0, 1, 7, sample(2000:7000, 450, TRUE), 0), 7501)
  for (a in list(lattice, varied, banded, counts)) {
    expect_products(a, widths = c(2, 17, 28), fill = function(n) replace(rnorm(n), 3, NaN))
    expect_products(a, "float", widths = 35)
    b <- exact_matrix(ncol(a), 9)
    start <- exact_matrix(nrow(a), 9)
    out <- d_setMatrix(embed_in_nan(start))
    inside <- function(x) d_view(x, seq_len(nrow(x) - 3) + 1, 2:10)
    d_csrmm(a, inside(d_setMatrix(embed_in_nan(b))), inside(out), alpha = 2, beta = -1)
    expect_equal(d_getMatrix(out), embed_in_nan(as.matrix(2 * a %*% b - start)))
  }
  expect_products(with_row_lengths(c(0, rep(80000, 200)), 130000), widths = 1)
})

test_that("NA, NaN and Inf spread only through stored entries", {
  specials <- function(n) replace(exact_values(n), sample(n, 3, TRUE), c(NA, NaN, Inf))
  for (values in list(specials, function(n) specials(n) * runif(n))) {
    expect_products(with_row_lengths(sample(0:90, 70, TRUE), 400, values), fill = specials)
  }
  empty <- Matrix::sparseMatrix(integer(), integer(), x = 0, dims = c(3, 4))
  expect_products(empty, fill = specials)
})

test_that("real matrices give Matrix's products", {
  skip_on_cran()
  matrices <- list(matrix_data("KNex")$mm, matrix_data("USCounties"), matrix_data("wrld_1deg"))
  for (a in matrices) {
    expect_products(a, fill = rnorm)
  }
  for (name in c("bcsstk13", "karate", "lp_afiro", "seurat_matrix")) {
    a <- as_general(real_matrix(name))
    expect_products(a, fill = rnorm)
    expect_equal(as.matrix(crossprod(d_setSparse(a))), as.matrix(Matrix::crossprod(a)))
  }
})

test_that("the routines honour scalars, views and overlap, and check their operands", {
  a <- small_sparse(9, 9)
  device <- d_setSparse(a)
  b <- exact_matrix(9, 5)
  out <- d_setMatrix(embed_in_nan(b))
  inside <- d_view(out, 2:10, 2:6)
  expect_invisible(d_csrmm(device, inside, inside, alpha = 2, beta = -1))
  expect_identical(d_getMatrix(out), embed_in_nan(as.matrix(2 * a %*% b - b)))
  rows <- d_setMatrix(rbind(b[, 1], NaN))
  d_csrmv(a, d_view(rows, 1), d_view(rows, 2), trans = "T")
  expect_identical(d_getMatrix(rows)[2, ], as.vector(b[, 1] %*% a))
  expect_refusal(d_csrmv(device, 1:3), "`x` must have 9 elements")
  expect_refusal(d_csrmm(device, b, d_zeros(9, 4)), "`c` must be 9 x 5")
  expect_refusal(d_csrmv(device, d_zeros(9, type = "float")), "needs one precision")
  expect_refusal(d_csrmv(diag(2), 1:2), "`a` must be a sparse device object")
  expect_refusal(d_spmv(device, 1:9), "d_csrmv")
})

test_that("R's products take sparse and dense operands on either side", {
  calls <- expression(
    x %*% y, y %*% x, crossprod(x, y), crossprod(y, x), tcrossprod(x, y), tcrossprod(y, x),
    crossprod(x), tcrossprod(x)
  )
  x <- small_sparse(4, 3, named = TRUE)
  others <- list(
    small_sparse(3, 4, named = TRUE), small_sparse(4, 3), 0 * x, random_matrix(3, 4),
    d_setMatrix(random_matrix(4, 3)), random_matrix(5, 5)
  )
  for (y in others) {
    expect_like_dense(calls, list(x = x, y = y))
  }
  for (y in list(rnorm(3), d_setVector(1:4))) {
    expect_like_dense(calls[1:4], list(x = x, y = y), "csc")
  }
  v <- Matrix::sparseVector(2, 3, 3)
  expect_equal(densely(d_setSparse(x) %*% d_setSparse(v)), as.matrix(x) %*% c(0, 0, 2))
  expect_s4_class(d_setSparse(x) %*% Matrix::Diagonal(3), "d_sparse")
  w <- rnorm(4)
  expect_equal(densely(d_gram(d_setSparse(x), w = w)), crossprod(as.matrix(x), w * as.matrix(x)))
  expect_equal(densely(d_gram(d_setSparse(x), 1:4, w = w)), crossprod(as.matrix(x), w * 1:4))
})

test_that("a very tall dense matrix times a small sparse one is right", {
  skip_on_cran()
  x <- exact_matrix(1048561, 5)
  a <- small_sparse(5, 5)
  expect_identical(d_getMatrix(d_setMatrix(x) %*% d_setSparse(a)), x %*% as.matrix(a))
})

test_that("sparse products are made in blocks, and one that is too large is refused", {
  a <- with_row_lengths(sample(c(0, 0, 5, 60), 400, TRUE), 400)
  old <- d_memory_limit(d_memory()$used + 2^23)
  withr::defer(d_memory_limit(old))
  expect_equal(as.matrix(d_getSparse(tcrossprod(d_setSparse(a)))), as.matrix(Matrix::tcrossprod(a)))
  long <- d_coo(1:50000, rep(1, 50000), rep(1, 50000), c(50000, 1))
  expect_refusal(tcrossprod(long), "may have 2147483646 entries", "unsupported")
})
