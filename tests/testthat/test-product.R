upload <- function(x) if (is.matrix(x)) d_setMatrix(x) else d_setVector(x)

# NULL if x and y do not conform. Base R misses that for a vector beside an empty matrix.
base_product <- function(x, y) {
  filled <- function(x) !is.matrix(x) && length(x) > 0
  missed <- (filled(x) && identical(nrow(y), 0L)) || (filled(y) && identical(ncol(x), 0L))
  if (!missed) tryCatch(x %*% y, error = function(e) NULL)
}

expect_product <- function(x, y, expected) {
  if (is.null(expected)) {
    expect_refusal(x %*% y, "Non-conformable")
  } else {
    expect_equal(d_getMatrix(x %*% y), expected)
  }
}

test_that("%*% gives base R's values, shapes, dimnames and refusals", {
  withr::local_seed(1)
  named <- matrix(rnorm(6), 3, dimnames = list(r = letters[1:3], c = c("x", "y")))
  operands <- list(
    2, 1:3, c(a = 1, b = 2), matrix(2), random_matrix(1, 3), random_matrix(3, 1), named, t(named),
    random_matrix(3, 3), matrix(0, 3, 0), matrix(0, 0, 2), numeric(), matrix(c(TRUE, FALSE), 2, 3)
  )
  for (x in operands) {
    for (y in operands) {
      expect_product(upload(x), upload(y), base_product(x, y))
      expect_product(x, upload(y), base_product(x, y))
      expect_product(upload(x), y, base_product(x, y))
    }
  }
})

test_that("NA, NaN and Inf spread as in base R", {
  x <- matrix(c(NA, 1, 0, Inf, 2, NaN, 0, 0, 1), 3)
  y <- matrix(c(0, 1, 0, 0, 0, 1), 3)
  expect_identical(is.na(d_getMatrix(d_setMatrix(x) %*% y)), is.na(x %*% y))
  expect_identical(is.na(d_getMatrix(d_setMatrix(x) %*% y[, 1])), is.na(x %*% y[, 1]))
})

test_that("errors name the user's call", {
  x <- d_setMatrix(diag(2))
  expect_snapshot({
    show_error(x %*% diag(3))
    show_error(x %*% "a")
    show_error(d_getMatrix(d_gemm(x, diag(3))))
  })
})

test_that("cross, outer and Kronecker products follow base R for every pair of shapes", {
  withr::local_seed(1)
  shapes <- list(
    2, c(a = 1, b = 2), 1:3, matrix(3), named_matrix(1, 2), random_matrix(2, 1), named_matrix(2, 3),
    random_matrix(3, 2)
  )
  calls <- expression(
    crossprod(x, y), tcrossprod(x, y), crossprod(x), tcrossprod(x), outer(x, y), outer(x, y, ">"),
    outer(x, y, function(a, b) exp(a - b)), as.matrix(kronecker(x, y)), as.matrix(x %x% y)
  )
  for (x in shapes) {
    for (y in shapes) {
      expect_like_base(calls, list(x = x, y = y), either_or_both)
    }
  }
  expect_like_base(expression(kronecker(x, y, "+", TRUE)), list(x = shapes[[7]], y = shapes[[5]]))
})
