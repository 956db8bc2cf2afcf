withr::local_seed(1)
specials <- c(-Inf, -3, -2.5, -1, -0.5, 0, 0.1, 0.5, 1, 2, 2.5, 7, Inf, NA, NaN)
operators <- c("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "&", "|")

test_that("operators give base R's values and types for every pair of special values", {
  kinds <- list(specials, c(-7L, -2L, 0L, 1L, 3L, .Machine$integer.max, NA), c(TRUE, FALSE, NA))
  for (x in kinds) {
    for (y in kinds) {
      pairs <- as.list(expand.grid(x = x, y = y, KEEP.OUT.ATTRS = FALSE))
      expect_like_base(calls_of(operators, quote(x), quote(y)), pairs, either_or_both)
    }
    for (y in list(2, -1L, NA, TRUE, NULL)) {
      expect_like_base(calls_of(operators, quote(x), y), list(x = x))
      expect_like_base(calls_of(operators, y, quote(x)), list(x = x))
    }
    expect_like_base(
      expression(-x, +x, !x, is.na(x), is.nan(x), is.finite(x), is.infinite(x)), list(x = x)
    )
  }
})

test_that("operands recycle, conform and pass on names as in base R", {
  shapes <- list(
    named_matrix(3, 4), random_matrix(3, 4), random_matrix(4, 3), c(a = 1, b = 2, c = 3), rnorm(2),
    rnorm(5), rnorm(12), rnorm(24), c(z = 2), numeric(), random_matrix(0, 3),
    array(rnorm(12), c(3, 2, 2))
  )
  for (x in shapes) {
    for (y in shapes) {
      expect_like_base(expression(x - y), list(x = x, y = y), either_or_both)
    }
  }
  expect_warning(d_setVector(1:3) + 1:2, "not a multiple")
  expect_refusal(d_zeros(2, 3) + d_zeros(3, 2), "non-conformable: `x` is 2 x 3")
  expect_refusal(d_zeros(2, 3) + "a", "must be numeric or logical")
  expect_refusal(d_zeros(2, 3) + 1i, "must be numeric or logical")
  a <- random_matrix(6, 5)
  block <- d_view(d_setMatrix(a), 2:4, 2:3)
  expect_equal(d_getMatrix(block * 1:2 + block), a[2:4, 2:3] * 1:2 + a[2:4, 2:3])
})

test_that("the Math group follows base R, each element to its own precision", {
  x <- c(specials, rnorm(200) * 10^runif(200, -3, 2), 0.15, 0.25, 1234.5678)
  names <- setdiff(c(methods::getGroupMembers("Math"), "round", "signif"), c("cumsum", "cumprod"))
  calls <- c(
    calls_of(names, quote(x)),
    expression(round(x, 1), round(x, -1), signif(x, 3), log(x, 3), log(x, base = 2))
  )
  for (code in calls) {
    expected <- suppressWarnings(eval(code))
    actual <- d_getVector(eval(code, list(x = d_setVector(x))))
    finite <- is.finite(expected)
    expect_identical(
      comparable(actual[!finite]), comparable(expected[!finite]), label = deparse(code)
    )
    expect_lt(
      max(0, abs(actual - expected)[finite] / (abs(expected[finite]) + 1e-5)), 1e-10,
      label = deparse(code)
    )
  }
  expect_like_base(expression(exp(x), abs(x), sqrt(x)), list(x = matrix(c(-1L, 4L, NA, 9L), 2)))
  expect_identical(d_getVector(is.nan(exp(d_setVector(c(NA, NaN))))), c(FALSE, TRUE))
})

test_that("running totals follow base R across segments", {
  inputs <- list(
    runif(5000, 0.9, 1.1), c(rnorm(100), NA, 1), -20:200, c(a = TRUE, b = NA), named_matrix(2, 3),
    numeric()
  )
  for (x in inputs) {
    expect_like_base(calls_of(c("cumsum", "cumprod", "cummin", "cummax"), quote(x)), list(x = x))
  }
})

test_that("distribution functions follow stats, in the far tails too", {
  x <- c(-200, -40, -30, -5, -0.3, 0, 1, 8, 40, Inf, -Inf, NA)
  calls <- expression(
    plogis(x), plogis(x, 1, 2, lower.tail = FALSE), plogis(x, log.p = TRUE), pnorm(x),
    pnorm(x, 1:2, 3), pnorm(x, log.p = TRUE), pnorm(x, lower.tail = FALSE, log.p = TRUE), dnorm(x),
    dnorm(x, 1, 2), dnorm(x, 1, 2, log = TRUE), qlogis(1 / x), qlogis(1 / x, 2, 3, FALSE),
    qlogis(x, log.p = TRUE)
  )
  for (value in x) {
    expect_like_base(calls, list(x = c(value, value)))
  }
  expect_refusal(pnorm(d_setVector(1), sd = 0), "not positive", "unsupported")
})

test_that("parallel extremes and ifelse follow base R from either side", {
  inputs <- list(x = replace(named_matrix(3, 4), 2:3, NA), y = c(0, NA, 0.5))
  calls <- expression(
    pmin(x, y), pmax(x, y, 0.2, na.rm = TRUE), pmax(0, x), pmin(y, x), ifelse(x > 0, x, y),
    ifelse(x > 0, 1L, 0L)
  )
  expect_like_base(calls, inputs, list("x", c("x", "y")))
  for (drop in c(FALSE, TRUE)) {
    x <- d_setMatrix(inputs$x)
    expect_equal(
      to_host(d_pmin(x, inputs$y, 0.3, na.rm = drop)), pmin(inputs$x, inputs$y, 0.3, na.rm = drop)
    )
    expect_equal(to_host(d_pmax(0, x, na.rm = drop)), pmax(0, inputs$x, na.rm = drop))
  }
  expect_refusal(d_pmin(1, 2), "must hold a device object")
})

test_that("floats stay floats beside R values, and promote beside doubles", {
  x <- d_setVector(c(1.5, NA, 3), "float")
  types <- vapply(
    list(x * 2, x + c(1, 2, 3), exp(x), x / d_setVector(1:3, "integer"), x + d_setVector(1), x > 2),
    type_of, ""
  )
  expect_identical(types, c("float", "float", "float", "float", "double", "logical"))
  expect_identical(d_getVector(x * 2), c(3, NA, 6))
})

test_that("Matrix objects and data frames serve as operands on either side", {
  x <- random_matrix(3, 3)
  others <- list(Matrix::Diagonal(3), Matrix::Matrix(x), small_sparse(3, 3) > 0, as.data.frame(x))
  for (device in list(d_setMatrix(x), d_setSparse(x))) {
    for (y in others) {
      expect_equal(as.matrix(device - y), x - as.matrix(y), ignore_attr = TRUE)
      expect_equal(as.matrix(y * device), x * as.matrix(y), ignore_attr = TRUE)
    }
  }
})

test_that("fractional digits are rounded as base R rounds them", {
  expect_like_base(
    expression(round(x, 2.5), round(x, 0.5), round(x, -0.5), signif(x, 2.5), round(x, 1.4)),
    list(x = c(1.2346, -87.654))
  )
})
