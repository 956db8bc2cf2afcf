# y = alpha a x + beta y, for the matrix `a` that `stored` stands for.
product_problem <- function(a, stored, alpha, beta, incx, incy) {
  x <- exact_values(ncol(a))
  y <- exact_values(nrow(a))
  list(
    operands = list(
      a = unread_if(alpha == 0, stored), x = spread(x, incx),
      y = spread(unread_if(beta == 0, y), incy)
    ),
    changed = list(y = spread(alpha * a %*% x + beta * y, incy))
  )
}

test_that("general products match plain R", {
  expect_sweep("d_gemv", function(m, n, alpha, beta, trans, incx, incy) {
    a <- exact_matrix(m, n)
    product_problem(op(a, trans), a, alpha, beta, incx, incy)
  })
  expect_sweep("d_gbmv", draws = 250, function(m, n, kl, ku, alpha, beta, trans, incx, incy) {
    a <- exact_matrix(m, n)
    product_problem(
      op(a * in_band(a, kl, ku), trans), band_storage(a, kl, ku), alpha, beta, incx, incy
    )
  })
})

storages <- c("full", "band", "packed")

test_that("symmetric products match plain R", {
  Map(c("d_symv", "d_sbmv", "d_spmv"), storages, f = function(name, storage) {
    expect_sweep(name, function(n, k, alpha, beta, uplo, incx, incy) {
      a <- symmetric_matrix(n, if (storage == "band") k)
      product_problem(a, half_storage(a, storage, uplo, k), alpha, beta, incx, incy)
    })
  })
})

test_that("triangular products and solves match plain R", {
  routines <- c("d_trmv", "d_tbmv", "d_tpmv", "d_trsv", "d_tbsv", "d_tpsv")
  Map(routines, storages, rep(c(identity, inverse), each = 3), f = function(name, storage, action) {
    expect_sweep(name, function(n, k, trans, uplo, diag, incx) {
      a <- triangular_matrix(n, storage, uplo, diag, if (storage == "band") k)
      x <- exact_values(n)
      list(
        operands = list(a = a$stored, x = spread(x, incx)),
        changed = list(x = spread(action(op(a$value, trans)) %*% x, incx))
      )
    })
  })
})

test_that("updates match plain R", {
  expect_sweep("d_ger", function(m, n, alpha, incx, incy) {
    a <- exact_matrix(m, n)
    x <- exact_values(m)
    y <- exact_values(n)
    list(
      operands = list(x = spread(x, incx), y = spread(y, incy), a = a),
      changed = list(a = a + alpha * x %o% y)
    )
  })
  Map(c("d_syr", "d_spr", "d_syr2", "d_spr2"), c("full", "packed"), f = function(name, storage) {
    expect_sweep(name, function(n, alpha, uplo, incx, incy) {
      a <- symmetric_matrix(n)
      x <- exact_values(n)
      y <- if (endsWith(name, "2")) exact_values(n)
      added <- if (is.null(y)) x %o% x else x %o% y + y %o% x
      operands <- list(x = spread(x, incx), a = half_storage(a, storage, uplo))
      operands$y <- if (!is.null(y)) spread(y, incy)
      list(operands = operands, changed = list(a = half_storage(a + alpha * added, storage, uplo)))
    })
  })
})

test_that("matrices that span several tasks are right", {
  withr::local_seed(1)
  n <- 1100
  a <- symmetric_matrix(n, 300)
  x <- exact_values(n)
  expected <- as.vector(a %*% x)
  expect_equal(d_getVector(d_gemv(a, x)), expected)
  expect_equal(d_getVector(d_gemv(a, x, trans = "T")), expected)
  expect_equal(d_getVector(d_gbmv(band_storage(a, 300, 300), x, kl = 300, ku = 300)), expected)
  for (uplo in c("U", "L")) {
    expect_equal(d_getVector(d_symv(half_storage(a, "full", uplo), x, uplo = uplo)), expected)
    expect_equal(d_getVector(d_sbmv(half_storage(a, "band", uplo, 300), x, uplo = uplo)), expected)
    expect_equal(d_getVector(d_spmv(half_storage(a, "packed", uplo), x, uplo = uplo)), expected)
  }
  for (storage in storages) {
    for (case in list(c("N", "U"), c("N", "L"), c("T", "U"), c("T", "L"))) {
      triangle <- triangular_matrix(n, storage, case[2], "N", 150)
      name <- paste0("d_t", c(full = "r", band = "b", packed = "p")[[storage]], c("mv", "sv"))
      y <- get(name[1])(triangle$stored, d_setVector(x), case[1], case[2])
      expect_equal(d_getVector(y), as.vector(op(triangle$value, case[1]) %*% x))
      expect_equal(d_getVector(get(name[2])(triangle$stored, y, case[1], case[2])), x)
    }
  }
  expect_equal(d_getMatrix(d_ger(x, rev(x), d_setMatrix(a))), a + x %o% rev(x))
})

test_that("a zero does not hide a missing value", {
  a <- matrix(c(1, 0, NA, 1), 2)
  expect_identical(is.na(d_getVector(d_gemv(a, c(1, 0)))), c(TRUE, FALSE))
  expect_identical(is.na(d_getVector(d_trmv(a, d_setVector(c(1, 0))))), c(TRUE, FALSE))
  expect_identical(is.na(d_getVector(d_ger(c(NA, 1), 0, d_zeros(2, 1)))), c(TRUE, FALSE))
})
