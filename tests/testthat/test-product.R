test_that("%*% gives base R's values, shapes, dimnames and refusals", {
  withr::local_seed(1)
  named <- matrix(rnorm(6), 3, dimnames = list(r = letters[1:3], c = c("x", "y")))
  operands <- list(
    2, 1:3, c(a = 1, b = 2), matrix(2), random_matrix(1, 3), random_matrix(3, 1), named, t(named),
    random_matrix(3, 3), matrix(0, 3, 0), matrix(0, 0, 2), numeric(), matrix(c(TRUE, FALSE), 2, 3)
  )
  upload <- function(x) if (is.matrix(x)) d_setMatrix(x) else d_setVector(x)
  for (x in operands) {
    for (y in operands) {
      expected <- tryCatch(x %*% y, error = function(e) NULL)
      # Base R takes a vector that does not conform to an empty matrix for an empty matrix too.
      filled <- function(x) !is.matrix(x) && length(x) > 0
      if ((filled(x) && identical(nrow(y), 0L)) || (filled(y) && identical(ncol(x), 0L))) {
        expected <- NULL
      }
      for (pair in list(list(upload(x), upload(y)), list(x, upload(y)), list(upload(x), y))) {
        if (is.null(expected)) {
          expect_refusal(pair[[1]] %*% pair[[2]], "Non-conformable")
        } else {
          expect_equal(d_getMatrix(pair[[1]] %*% pair[[2]]), expected)
        }
      }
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
