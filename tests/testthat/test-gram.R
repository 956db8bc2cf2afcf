# Sums of these values are exact in double precision, in any order.

test_that("d_gram matches crossprod across tile and panel boundaries", {
  withr::local_seed(1)
  for (p in c(1, 2, 5, 8, 17, 32, 33, 100, 129, 200, 300)) {
    n <- sample(2500:4500, 1)
    x <- exact_matrix(n, p)
    y <- exact_matrix(n, sample(c(1, 3, 40, 150), 1))
    w <- exact_values(n)
    for (type in c("double", "float")) {
      device <- d_setMatrix(x, type)
      right <- function(result, expected) agrees(d_getMatrix(result), expected, type)
      label <- paste(type, n, "x", p)
      expect_true(right(d_gram(device), crossprod(x)), label = label)
      expect_true(right(d_gram(device, w = w), crossprod(x, w * x)), label = label)
      expect_true(right(d_gram(device, y), crossprod(x, y)), label = label)
      expect_true(right(d_gram(device, y, w = w), crossprod(x, w * y)), label = label)
    }
  }
})

test_that("long, short and empty inputs are right, whatever their alignment", {
  withr::local_seed(2)
  for (n in c(0, 1, 7, 2048, 400000, 400001)) {
    x <- exact_matrix(n, 6)
    w <- exact_values(n)
    expect_identical(d_getMatrix(d_gram(x, w = w)), crossprod(x, w * x))
    inside <- d_view(d_setMatrix(embed_in_nan(x)), 1 + seq_len(n), 2:7)
    row <- d_view(d_setMatrix(rbind(rep(NaN, n), w)), 2)
    expect_identical(d_getMatrix(d_gram(inside, w = row)), crossprod(x, w * x))
  }
  expect_identical(d_getMatrix(d_gram(matrix(0, 3, 0), w = 1:3)), matrix(0, 0, 0))
})

test_that("tall d_syrk and d_gemm honour scalars, triangles and both orientations", {
  withr::local_seed(3)
  for (p in c(3, 45, 140)) {
    x <- exact_matrix(p, 3001)
    start <- exact_matrix(p, p)
    expected <- 2 * tcrossprod(x) - start
    for (trans in c("N", "T")) {
      a <- d_setMatrix(op(x, trans))
      for (uplo in c("U", "L")) {
        result <- d_getMatrix(d_syrk(a, d_setMatrix(start), 2, -1, trans, uplo))
        expect_identical(result, ifelse(in_triangle(start, uplo), expected, start))
      }
      other <- setdiff(c("N", "T"), trans)
      expect_identical(d_getMatrix(d_gemm(a, a, d_setMatrix(start), 2, -1, trans, other)), expected)
      expect_identical(
        d_getMatrix(d_gemm(a, op(x[1:2, ], trans), NULL, 1, 0, trans, other)), x %*% t(x[1:2, ])
      )
    }
  }
})

test_that("the result is exactly symmetric, repeatable and named", {
  withr::local_seed(4)
  x <- matrix(rnorm(5000 * 40), 5000, dimnames = list(NULL, paste0("v", 1:40)))
  w <- rnorm(5000)
  result <- d_getMatrix(d_gram(x, w = w))
  expect_equal(result, crossprod(x, w * x), tolerance = 1e-13)
  expect_identical(result, t(result))
  expect_identical(result, d_getMatrix(d_gram(x, w = w)))
  expect_equal(d_getMatrix(d_gram(x, w)), crossprod(x, w))
})

test_that("a missing value spoils only its own row and column", {
  x <- matrix(1, 5000, 9)
  x[4999, 9] <- NA
  w <- rep(c(0, 1), 2500)
  expect_identical(is.na(d_getMatrix(d_gram(x, w = w))), is.na(crossprod(x, w * x)))
})
