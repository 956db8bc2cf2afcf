test_that("vectors and matrices come back as they went", {
  x <- matrix(c(1.5, NA, NaN, Inf, -Inf, 0), 2, dimnames = list(a = c("p", "q"), b = NULL))
  device <- d_setMatrix(x)
  expect_identical(d_getMatrix(device), x)
  expect_identical(d_getVector(device), as.vector(x))
  expect_identical(
    list(dim(device), length(device), dimnames(device)), list(dim(x), 6L, dimnames(x))
  )

  v <- c(a = 1, b = 2)
  device <- d_setVector(v)
  expect_identical(d_getVector(device), v)
  expect_identical(list(dim(device), names(device)), list(NULL, names(v)))
  expect_identical(d_getMatrix(device), as.matrix(v))
  expect_identical(d_getMatrix(d_setMatrix(v)), as.matrix(v))
})

test_that("empty objects keep their shape", {
  for (shape in list(c(0, 3), c(3, 0), c(0, 0))) {
    expect_identical(d_getMatrix(d_setMatrix(array(0, shape))), array(0, shape))
  }
  expect_identical(d_getVector(d_setVector(numeric()), incx = -2), numeric())
})

test_that("transfers of any size are exact", {
  withr::local_seed(1)
  blank <- c(1L, -4128786L) # 0xFFC0FFEE, which marks the words of a download that are yet to come
  expect_identical(d_getVector(d_setVector(blank, "integer")), blank)
  for (n in c(1024, 1025, 65535, 65536, 65537, 262144, 1e6 + 3, 9e6 + 1)) {
    x <- runif(n)
    expect_true(identical(d_getVector(d_setVector(x)), x), label = paste(n, "values"))
  }
})

test_that("data as users hold them are converted as base R would", {
  expect_identical(d_getVector(d_setVector(1:5)), as.double(1:5))
  expect_true(identical(d_getVector(d_setVector(c(1L, NA))), c(1, NA)))
  expect_true(identical(d_getVector(d_setVector(c(TRUE, NA, FALSE))), c(1, NA, 0)))
  expect_identical(d_getMatrix(d_setMatrix(cars)), as.matrix(cars))
  expect_identical(
    d_getMatrix(d_setMatrix(tibble::tibble(a = 1:2, b = TRUE))), cbind(a = c(1, 2), b = 1)
  )
  expect_identical(d_getMatrix(d_setMatrix(Matrix::Diagonal(3))), diag(3))
  expect_identical(d_getMatrix(d_setMatrix(d_setMatrix(diag(2)))), diag(2))
})

test_that("incx takes every so many elements, in BLAS's order", {
  x <- d_setVector(setNames(1:7, letters[1:7]))
  expect_identical(d_getVector(x, incx = 3), c(a = 1, d = 4, g = 7))
  expect_identical(d_getVector(x, incx = -4), c(e = 5, a = 1))
  expect_identical(d_getVector(x, incx = 2^40), c(a = 1))
})

test_that("what is not numbers is refused", {
  expect_snapshot({
    show_error(d_setVector(c("1", "2")))
    show_error(d_setVector(factor(1:2)))
    show_error(d_setVector(complex(2)))
    show_error(d_setVector(list(1)))
    show_error(d_setVector(NULL))
    show_error(d_setMatrix(iris))
    show_error(d_setMatrix(array(0, 2:4)))
    show_error(d_setMatrix(1, type = "half"))
    show_error(d_getMatrix(diag(2)))
    show_error(d_getVector(d_setVector(1), incx = 0))
  })
})

test_that("every type keeps its values, and NA apart from NaN", {
  same <- function(x, type, expected = x) {
    expect_true(identical(d_getArray(d_setArray(x, type)), expected), label = type)
  }
  same(c(NA, NaN, Inf, 0.25, -2^100), "float")
  same(1 / 3, "float", 11184811 / 2^25)
  same(c(NA, 1L), "float", c(NA, 1))
  same(array(c(1:23, NA), 2:4, list(c("a", "b"), NULL, NULL)), "integer")
  same(c(a = 3, b = NA), "integer", c(a = 3L, b = NA))
  same(matrix(c(TRUE, NA, FALSE, TRUE), 2), "logical")
  same(c(0, 1, NA), "logical", c(FALSE, TRUE, NA))
  expect_refusal(d_setVector(c(1, 2.5), "integer"), "element 2 of `x` is 2.5")
  expect_refusal(d_setVector(2^31, "integer"), "only 32-bit integers")
  expect_refusal(d_setVector(2L, "logical"), "only 0 and 1")
})

test_that("a conversion in several stages is exact", {
  x <- seq_len(3e5) / 4
  gc()
  old <- d_memory_limit(d_memory()$used + 2e6)
  withr::defer(d_memory_limit(old))
  expect_identical(d_getVector(d_setVector(x, "float")), x)
})

test_that("d_zeros and d_clone make independent objects", {
  expect_identical(d_getArray(d_zeros(3)), numeric(3))
  expect_identical(d_getArray(d_zeros(2, 1, "logical")), matrix(FALSE, 2))
  x <- d_setMatrix(cbind(a = 1:2, b = c(3, NA)))
  copy <- d_clone(d_view(x, 2), "float")
  d_scal(x, 0)
  expect_true(identical(d_getMatrix(copy), cbind(a = 2, b = NA)))
  expect_identical(d_bytes(copy), 8)
  expect_refusal(d_clone(x, "integer"), "may not hold")
  expect_refusal(d_zeros(-1), "`nrow` must be a whole number")
})
