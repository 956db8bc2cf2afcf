withr::local_seed(12)
views <- readLines(system.file("examples", "kernels", "views.cu", package = "gpublas"))

# Without a GPU a launch gets as far as its last check, and the rest of the test is skipped.
launch <- function(name, ..., grid = 1, block = 64, shared = 0) {
  run <- function() d_kernel(views, name)(..., grid = grid, block = block, shared = shared)
  if (!on_gpu()) {
    expect_refusal(run(), "needs a GPU", "device")
    skip("a launch needs a GPU")
  }
  expect_null(run())
}

test_that("a kernel takes vectors with strides, scalars and R data", {
  parent <- d_setMatrix(matrix(1, 3, 100), "float")
  launch("axpy<float>", 2L, 1:100, d_view(parent, 2), grid = 2)
  expect_identical(d_getMatrix(parent), rbind(1, 1 + 2 * 1:100, 1))
})

test_that("a kernel takes a block of a matrix, and a grid of two dimensions", {
  parent <- d_setMatrix(embed_in_nan(matrix(0, 70, 5)))
  launch("fill_triangle", d_view(parent, 2:71, 2:6), 1:5, 1, FALSE, grid = c(2, 5))
  expected <- outer(1:70, 1:5, function(i, j) (i > j) * j + 0)
  expect_identical(d_getMatrix(parent), embed_in_nan(expected))
})

test_that("a kernel takes a sparse vector", {
  x <- Matrix::sparseVector(c(4, 5), c(2, 7), 9)
  dense <- d_zeros(9)
  launch("spread", d_setSparse(x), dense)
  expect_identical(d_getVector(dense), as.vector(x))
})

test_that("writing to CSR values drops the plans, and leaves other objects alone", {
  host <- with_row_lengths(rep(9, 100), 40, runif)
  a <- d_setSparse(host)
  before <- t(a)
  products <- function(a) c(as.vector(a %*% 1:40), as.vector(crossprod(a, 1:100)))
  replicate(5, products(a))
  launch("normalise_rows", a, grid = 2)
  expect_equal(products(a), products(as.matrix(host) / Matrix::rowSums(host)))
  expect_equal(d_getSparse(unserialize(serialize(a, NULL))), host / Matrix::rowSums(host))
  expect_identical(d_getSparse(before), Matrix::t(host))
})

test_that("a kernel takes CSC", {
  a <- small_sparse(7, 5)
  y <- d_zeros(5)
  launch("csc_product", d_setSparse(a, "csc"), 1:7, y)
  expect_identical(d_getVector(y), as.vector(1:7 %*% a))
})

test_that("a kernel writes to COO", {
  host <- as.matrix(small_sparse(7, 5))
  a <- d_setSparse(host, "coo", "float")
  launch("weigh_by_distance", a)
  expect_identical(as.matrix(a), host * (row(host) - col(host)))
})

test_that("a kernel writes to BSR", {
  host <- as.matrix(small_sparse(7, 5))
  a <- d_setSparse(host, "bsr", block = 3)
  expect_identical(as.matrix(a), host)
  launch("scale_block_columns", a, 1:5)
  expect_identical(as.matrix(a), host * col(host))
})

test_that("a kernel takes a batch, and more shared memory than the default", {
  each <- replicate(3, small_sparse(90, 90))
  results <- d_zeros(3)
  launch("traces", d_setSparse(each), results, grid = 3, shared = 60000)
  expect_identical(d_getVector(results), vapply(each, function(a) sum(Matrix::diag(a)), 0))
})

test_that("arguments are checked against the parameters", {
  skip_if_not(can_compile(), "this build has no CUDA")
  axpy <- unserialize(serialize(d_kernel(views, "axpy<double>"), NULL))
  x <- d_zeros(4)
  expect_refusal(axpy(1, x, grid = 1), "takes 3 arguments, not 2")
  expect_refusal(axpy(1:2, x, x, grid = 1), "`..1` must be a number")
  expect_refusal(axpy(1, x, 1:4, grid = 1), "`..3` must be a dense device object")
  expect_refusal(axpy(1, d_zeros(4, type = "float"), x, grid = 1), "double values, not float")
  expect_refusal(axpy(1, d_view(d_zeros(3, 2), 1:2), x, grid = 1), "needs a MatrixView")
  expect_refusal(axpy(1, x, x), "`grid` must be 1 to 3 whole numbers")
  expect_refusal(d_kernel(views, "fill_triangle")(x, 1, 0.5, TRUE, grid = 1), "a whole number")
  rows <- d_kernel(views, "normalise_rows")
  expect_refusal(rows(d_coo(1, 1, 1, c(1, 1)), grid = 1), "must have the format csr, not coo")
  expect_refusal(rows(x, grid = 1), "must be a sparse device object")
  skip_if_not(on_gpu(), "a card's limits need a GPU")
  expect_refusal(axpy(1, x, x, grid = 1, block = c(64, 64)), "4096 threads, and 1024 is the most")
  expect_refusal(axpy(1, x, x, grid = 1, shared = 2^30), "`shared` has")
  expect_null(axpy(1, x, x, grid = 0))
})

test_that("a compile error has the user's line numbers, and a name is only a name", {
  expect_refusal(d_kernel("", "f);\n#error"), "`name` must be the name of a kernel")
  skip_if_not(can_compile(), "this build has no CUDA")
  source <- c("__global__ void f(double* x) {", "  x[0] = {nothing};", "}")
  expect_refusal(d_kernel(source, "f"), 'source\\(2\\): error: identifier "nothing" is undefined')
  expect_refusal(d_kernel(views, "absent"), "`absent` did not compile")
  source <- 'extern "C" __global__ void f(int, char) {}'
  expect_refusal(d_kernel(source, "f"), "Parameter 2", "unsupported")
})

test_that("another package gets views and the stream", {
  skip_on_cran()
  package <- "rownorms"
  folder <- withr::local_tempdir()
  file.copy(system.file("examples", package, package = "gpublas"), folder, recursive = TRUE)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  target <- shQuote(file.path(folder, "library"))
  dir.create(file.path(folder, "library"))
  arguments <- c("CMD INSTALL --no-test-load -l", target, shQuote(file.path(folder, package)))
  log <- system2(file.path(R.home("bin"), "R"), arguments, stdout = TRUE, stderr = TRUE)
  expect_match(log, "DONE", all = FALSE)
  normalise <- loadNamespace(package, lib.loc = file.path(folder, "library"))$normalise
  host <- rbind(c(3, 0, 4), c(0, 2, 0))
  if (on_gpu()) {
    expect_error(normalise(d_setSparse(host)), "no code for a GPU")
  }
  old <- d_backend("cpu")
  withr::defer(d_backend(old))
  a <- d_setSparse(host)
  before <- t(a)
  replicate(5, a %*% 1:3)
  expect_identical(d_getVector(normalise(a)), c(5, 2))
  expect_equal(as.matrix(a %*% 1:3), (host / c(5, 2)) %*% 1:3)
  expect_identical(as.matrix(before), t(host))
  expect_refusal(normalise(d_setSparse(host, type = "float")), "must hold double values")
})
