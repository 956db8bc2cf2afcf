test_that("a given output comes back invisibly, and an allocated one visibly", {
  out <- d_zeros(2, 2)
  expect_identical(expect_invisible(d_gemm(diag(2), diag(2), out)), out)
  expect_s4_class(expect_visible(d_gemm(diag(2), diag(2))), "d_matrix")
  expect_identical(expect_invisible(d_scal(out, 2)), out)
  expect_identical(d_getVector(d_gemv(diag(2), 1:2, beta = NaN, incy = -2)), c(2, 0, 1))
})

test_that("R data, integers and logicals take the precision of the device operands", {
  a <- d_setMatrix(diag(2), "float")
  inputs <- list(
    c(TRUE, FALSE), 1:0, data.frame(v = c(1, 0)), Matrix::sparseMatrix(1, 1, dims = 2:1),
    d_setVector(1:0, "integer"), d_setVector(c(TRUE, FALSE), "logical")
  )
  for (x in inputs) {
    y <- d_gemv(a, x)
    expect_identical(list(d_getVector(y), d_bytes(y)), list(c(1, 0), 8))
  }
  expect_true(is.na(d_dot(d_setVector(c(NA, 1L), "integer"), 1:2)))
  expect_identical(d_bytes(a %*% d_setMatrix(diag(2))), 32)
  expect_identical(d_bytes(a %*% diag(2)), 16)
})

test_that("an input that overlaps the output gives the right result", {
  withr::local_seed(1)
  a <- exact_matrix(40, 40)
  x <- d_setMatrix(a)
  expect_identical(d_getMatrix(d_gemm(x, x, x, beta = 1)), a %*% a + a)
  x <- d_setMatrix(a)
  expect_identical(d_getMatrix(d_geam(x, x, x, beta = 1, transa = "T")), t(a) + a)
  x <- d_setMatrix(a)
  expect_identical(d_getMatrix(d_ger(d_view(x, cols = 2), d_view(x, 3), x)), a + a[, 2] %o% a[3, ])
  x <- d_setVector(1:1e5)
  d_copy(d_view(x, 1:99999), d_view(x, 2:1e5))
  expect_identical(d_getVector(x), c(1, 1:99999))
})

test_that("rows of one matrix are separate vectors", {
  x <- d_setMatrix(matrix(1:6, 2))
  d_swap(d_view(x, 1), d_view(x, 2), incy = -1)
  expect_identical(d_getMatrix(x), rbind(c(6, 4, 2), c(5, 3, 1)))
})

test_that("a block of a matrix is read and written as the vector of its elements", {
  x <- d_setMatrix(matrix(1:9, 3))
  block <- d_view(x, 1:2, 2:3)
  expect_identical(d_asum(block), 4 + 5 + 7 + 8)
  d_scal(block, 10, incx = 3)
  expect_identical(d_getVector(x), c(1, 2, 3, 40, 5, 6, 7, 80, 9))
  d_gemv(diag(4), block, block, beta = 1)
  expect_identical(d_getVector(x), c(1, 2, 3, 80, 10, 6, 14, 160, 9))
})

test_that("bad operands are named, and nothing is written or leaked", {
  a <- d_setMatrix(matrix(1:6, 2))
  x <- d_setVector(1:3)
  single <- d_setVector(1:3, "float")
  whole <- d_setVector(1:3, "integer")
  cube <- d_setArray(array(0, 2:4))
  square <- d_setMatrix(diag(3))
  gc()
  used <- d_memory()$used
  expect_snapshot({
    show_error(d_gemm(a, a))
    show_error(d_gemm(a, a, a, transb = "T"))
    show_error(d_gemm(a, a, diag(2), transb = "T"))
    show_error(d_gemm(a, a, transb = "X"))
    show_error(d_gemm(cube, a))
    show_error(d_gemv(a, x, alpha = 1:2))
    show_error(d_gemv(a, x, incx = 2))
    show_error(d_gemv(a, x, x))
    show_error(d_gemv(a, single))
    show_error(d_gbmv(a, x))
    show_error(d_gbmv(a, x, kl = 1, ku = 1))
    show_error(d_spmv(1:4, x))
    show_error(d_spmv(Matrix::Diagonal(3), x))
    show_error(d_trsv(a, x))
    show_error(d_trsm(square, a))
    show_error(d_symv(square, x, uplo = NA))
    show_error(d_axpy(1:2, x))
    show_error(d_axpy(quote(stop("run")), x))
    show_error(d_scal(whole, 2))
    show_error(d_scal(x, incx = 0.5))
    show_error(d_swap(x, x))
    show_error(d_rotm(x, d_view(square, 1), 5:1))
    show_error(d_geam(a, a, transb = "T"))
    show_error(d_gram(a, w = x))
    show_error(d_gram(a, a, x))
  })
  expect_identical(d_memory()$used, used)
  expect_identical(d_getMatrix(d_gemm(a, x)), matrix(1:6, 2) %*% 1:3)
})

test_that("no argument of any routine crashes R or escapes as an unclassed error", {
  skip_on_cran()
  withr::local_seed(1)
  freed <- d_zeros(2, 2)
  d_free(freed)
  junk <- list(
    NULL, NA, NaN, -1, 0, 1, 2, 2^31, -2^52, 1e300, "T", "U", "", NA_character_, 1:3, diag(2),
    list(1),
    sum, 1i, factor(1), freed, d_zeros(0), d_zeros(2, 2), d_zeros(3, type = "float"), d_zeros(2),
    d_setArray(array(1, 1:3)), d_zeros(2, type = "logical"), d_view(d_zeros(4, 4), 2:3, 2:3)
  )
  settings <- c("d_backend", "d_device", "d_free", "d_info", "d_memory_limit", "d_threads")
  old_limit <- d_memory_limit(d_memory()$used + 2^24)
  withr::defer(d_memory_limit(old_limit))
  exported <- grep("^d_", getNamespaceExports("gpublas"), value = TRUE)
  unclassed <- character()
  for (name in setdiff(sort(exported), settings)) {
    defaults <- formals(name)[names(formals(name)) != "..."]
    required <- !nzchar(vapply(defaults, deparse1, ""))
    for (draw in 1:60) {
      given <- names(defaults)[required | runif(length(defaults)) < 0.15]
      outcome <- try(
        suppressWarnings(do.call(name, setNames(sample(junk, length(given), TRUE), given))),
        silent = TRUE
      )
      error <- attr(outcome, "condition")
      if (!is.null(error) && !inherits(error, "gpublas_error")) {
        unclassed <- c(unclassed, paste(name, conditionMessage(error)))
      }
    }
  }
  expect_identical(unique(unclassed), character())
})

test_that("a matrix of more than 2^31 elements is right", {
  skip_if(Sys.getenv("GPUBLAS_TEST_LARGE") == "", "GPUBLAS_TEST_LARGE is not set")
  n <- 46341
  u <- seq_len(n) %% 7 - 3
  v <- replace(seq_len(n) %% 5 - 2, n, 8)
  u[n] <- 4
  a <- d_ger(u, v, d_zeros(n, n, "float"))
  withr::defer(d_free(a))
  expect_identical(c(length(a), d_iamax(a)), c(n^2, n^2))
  expect_identical(d_getVector(d_gemv(a, rep(1, n))), u * sum(v))
  d_scal(a, 2)
  expect_identical(d_getMatrix(d_view(a, n - 1:0, n - 1:0)), 2 * tail(u, 2) %o% tail(v, 2))
  expect_equal(d_nrm2(a), 2 * sqrt(sum(u^2) * sum(v^2)), tolerance = 1e-3)
})
