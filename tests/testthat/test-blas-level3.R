# c = alpha product + beta c, on the triangle `uplo` if that is given.
update_problem <- function(inputs, product, alpha, beta, uplo = NULL) {
  start <- exact_matrix(nrow(product), ncol(product))
  stored <- function(x) if (is.null(uplo)) x else half_storage(x, "full", uplo)
  list(
    operands = c(
      lapply(inputs, unread_if, unread = alpha == 0), list(c = unread_if(beta == 0, stored(start)))
    ),
    changed = list(c = stored(alpha * product + beta * start))
  )
}

beside <- function(a, b, side) if (is_flag(side, "L")) a %*% b else b %*% a

test_that("products match plain R", {
  expect_sweep("d_gemm", draws = 300, function(m, n, depth, alpha, beta, transa, transb) {
    a <- exact_matrix(m, depth)
    b <- exact_matrix(depth, n)
    update_problem(list(a = op(a, transa), b = op(b, transb)), a %*% b, alpha, beta)
  })
  expect_sweep("d_symm", function(m, n, alpha, beta, uplo, side) {
    a <- symmetric_matrix(if (is_flag(side, "L")) m else n)
    b <- exact_matrix(m, n)
    update_problem(list(a = half_storage(a, "full", uplo), b = b), beside(a, b, side), alpha, beta)
  })
})

test_that("symmetric updates match plain R and keep to their triangle", {
  expect_sweep("d_syrk", function(n, depth, alpha, beta, trans, uplo) {
    a <- exact_matrix(n, depth)
    update_problem(list(a = op(a, trans)), tcrossprod(a), alpha, beta, uplo)
  })
  expect_sweep("d_syr2k", function(n, depth, alpha, beta, trans, uplo) {
    a <- exact_matrix(n, depth)
    b <- exact_matrix(n, depth)
    product <- tcrossprod(a, b) + tcrossprod(b, a)
    update_problem(list(a = op(a, trans), b = op(b, trans)), product, alpha, beta, uplo)
  })
})

test_that("a symmetric result that is allocated has both triangles", {
  a <- matrix(1:6, 3)
  for (uplo in c("U", "L")) {
    expect_identical(d_getMatrix(d_syrk(a, beta = 2, uplo = uplo)), tcrossprod(a))
    expect_identical(d_getMatrix(d_syr2k(a, 2 * a, trans = "T", uplo = uplo)), 4 * crossprod(a))
    expect_identical(d_getMatrix(d_syr2k(a, a, alpha = 0, uplo = uplo)), matrix(0, 3, 3))
  }
})

test_that("triangular products and solves match plain R", {
  Map(c("d_trmm", "d_trsm"), c(identity, inverse), f = function(name, action) {
    expect_sweep(name, draws = 200, function(m, n, alpha, transa, uplo, side, diag) {
      a <- triangular_matrix(if (is_flag(side, "L")) m else n, "full", uplo, diag)
      b <- exact_matrix(m, n)
      list(
        operands = list(a = a$stored, b = b),
        changed = list(b = alpha * beside(action(op(a$value, transa)), b, side))
      )
    })
  })
})

test_that("d_geam and d_dgmm match plain R", {
  expect_sweep("d_geam", draws = 200, function(m, n, alpha, beta, transa, transb) {
    a <- exact_matrix(m, n)
    b <- exact_matrix(m, n)
    operands <- list(
      a = unread_if(alpha == 0, op(a, transa)), b = unread_if(beta == 0, op(b, transb))
    )
    list(operands = c(operands, list(c = a * NaN)), changed = list(c = alpha * a + beta * b))
  })
  expect_sweep("d_dgmm", function(m, n, side, incx) {
    a <- exact_matrix(m, n)
    x <- exact_values(if (is_flag(side, "L")) m else n)
    list(
      operands = list(a = a, x = spread(x, incx), c = a * NaN),
      changed = list(c = beside(diag(x, length(x)), a, side))
    )
  })
  a <- exact_matrix(100, 110)
  expect_identical(d_getMatrix(d_geam(a, t(a), transa = "T")), t(a))
})

test_that("a chain of small products runs in order, among other work", {
  shift <- diag(9)[c(2:9, 1), ]
  expected <- matrix(as.double(1:81), 9)
  x <- d_setMatrix(expected)
  step <- d_setMatrix(shift)
  for (i in 1:50) {
    product <- d_gemm(step, x)
    d_free(x)
    x <- if (i %% 20 == 0) d_scal(product, 2) else product
    expected <- shift %*% expected * if (i %% 20 == 0) 2 else 1
  }
  expect_identical(d_getMatrix(x), expected)
})
