withr::local_seed(11)
odd <- c(-Inf, -7, -2.5, -1, 0, 0.25, 1, 2, 3.5, Inf, NA, NaN)
pairs <- expand.grid(x = odd, y = odd)

# Which of NA and NaN comes out of arithmetic is left open by R.
expect_like_r <- function(f, ..., label = deparse1(f)) {
  expected <- suppressWarnings(mapply(f, ...))
  found <- d_getVector(d_map(f, ...))
  expect_identical(is.na(found), is.na(expected), label = label)
  present <- !is.na(expected)
  expect_equal(found[present] + 0, expected[present] + 0, tolerance = 1e-12, label = label)
}

test_that("operators and functions give R's values for every kind of number", {
  for (name in c("^", "%%", "%/%", "&&", "||", "xor", "min", "==")) {
    expect_like_r(get(name), pairs$x, pairs$y, label = name)
  }
  functions <- list(
    function(x) log(x, base = 3) + base::gamma(x), function(x) round(x * 1.37, digits = 1),
    function(x) signif(x / 3) - stats::qlogis(x), function(x) as.integer(x) + as.logical(+x),
    function(x) max(x, 0, 1L - x) * pnorm(x), function(x) (is.nan(x)) + 2 * is.na(x)
  )
  for (f in functions) {
    expect_like_r(f, odd)
  }
})

test_that("random expressions give R's values", {
  z <- 0.75
  values <- lapply(list(x = 1, y = 2), function(seed) sample(c(odd, -8:8 / 4), 300, TRUE))
  k <- sample(c(-3:3, NA), 300, TRUE)
  for (trial in 1:40) {
    f <- function(x, y, k) NULL
    body(f) <- random_expression(3)
    expect_like_r(f, values$x, values$y, k)
  }
})

test_that("branches, local names, defaults and early returns are followed", {
  f <- function(x, y, cut = y + 1) {
    if (is.na(x) || is.na(y)) return(-1)
    size <- abs(x)
    if (x > cut) {
      size <- size * 2
      if (y < 0) return(y)
      extra <- 1
    } else if (x < 0) {
      return(size)
    } else {
      extra <- 2
    }
    if (size > 3) size <- 3
    size + extra
  }
  expect_like_r(f, pairs$x, pairs$y)
  expect_like_r(f, y = pairs$x, pairs$y, cut = 0)
  expect_like_r(function(x, y) x, 1:3, 4:6)
  expect_like_r(function(x, low = -1, high = 2) (if (x > 1) high else low) + high * low, 0:3)
  expect_identical(d_getVector(d_map(function(x) if (x) 1 else 2, c(NA, TRUE))), c(NA, 1))
})

test_that("results have R's types, and the shape and names of the longest argument", {
  k <- c(a = 1L, b = .Machine$integer.max)
  expect_identical(d_getVector(d_map(function(k) (k + 1L) - 1L, k)), c(a = 1L, b = NA))
  expect_identical(d_getVector(d_map(function(k) k %/% 0L, 1:2)), rep(NA_integer_, 2))
  expect_identical(d_getVector(d_map(function(k) k > 1, k)), k > 1)
  expect_identical(d_getVector(d_map(function(x) x + 1, 2)), 3)
  x <- matrix(1:12 / 4, 3, dimnames = list(letters[1:3], NULL))
  weigh <- function(w, x) w * x
  expect_identical(d_getMatrix(d_map(weigh, 1:3, d_setMatrix(x))), 1:3 * x)
  expect_identical(d_getMatrix(d_map(weigh, d_setVector(2), x)), 2 * x)
  expect_identical(d_bytes(d_map(weigh, 2, d_setMatrix(x, "float"))), 48)
  block <- d_view(d_setMatrix(x), 1:2, 2:3)
  expect_identical(d_getMatrix(d_map(weigh, block, block)), x[1:2, 2:3]^2)
  expect_identical(dim(d_map(weigh, 1:2, d_zeros(0, 3))), c(0L, 3L))
  expect_refusal(d_map(weigh, 1:5, x), "`..1` has 5 values, which cannot be recycled to 12")
  expect_refusal(d_map(weigh, t(x), x), "does not have the dimensions")
})

test_that("reductions give R's totals at every size", {
  f <- function(x) 1 + x / 1e4
  for (size in c(1, 255, 1024, 1025, 7e6 + 3)) {
    x <- rnorm(size)
    placed <- d_setVector(x)
    for (op in c("sum", "prod", "min", "max", "mean")) {
      expect_equal(d_reduce(f, placed, op = op), get(op)(f(x)), tolerance = 1e-9)
    }
    expect_identical(d_getVector(d_map(f, placed)), f(x))
  }
  expect_true(identical(d_reduce(abs, c(1, NaN, NA), op = "max"), NA_real_))
  expect_identical(d_reduce(function(x) x > 1, 1:5), 4)
  expect_identical(d_reduce(f, numeric(), op = "prod"), 1)
  expect_refusal(d_reduce(f, 1, op = "median"), "`op` must be")
})

test_that("captured numbers are read at each call, and no text reaches the source", {
  scaled <- function(by) function(x) by * x + pi
  expect_identical(d_getVector(d_map(scaled(2), 1:2)), 2 * 1:2 + pi)
  expect_identical(d_getVector(d_map(scaled(5), 1:2)), 5 * 1:2 + pi)
  source_of <- function(f) run_fused(f, list(1:2), NULL, headers = NULL)
  `*/ #error` <- 7 # nolint: object_name_linter.
  hostile <- function(`"); x`) `*/ #error` * `"); x` + pi # nolint: object_name_linter.
  expect_identical(source_of(hostile), source_of(scaled(2)))
  expect_identical(d_getVector(d_map(hostile, 1)), 7 + pi)
  expect_refusal(d_map(scaled(1:2), 1), "`f` uses `by`, which must then be a single number")
  expect_refusal(d_map(function(x) x + nowhere, 1), "`f` uses `nowhere`")
  expect_identical(d_reduce(scaled(I(2)), 1), 2 + pi)
})

test_that("what cannot be translated is quoted", {
  codes <- expression(
    sum(x), x[1], "one", for (i in 1:2) x, y <<- x, min(x, na.rm = TRUE), pnorm(x, 1), exp(y <- x),
    ifelse(x, 1), (function(y) y)(x), 1i
  )
  for (code in codes) {
    f <- function(x) NULL
    body(f) <- call("+", 1, code)
    error <- expect_error(d_map(f, 1), class = "gpublas_error_unsupported")
    expect_match(conditionMessage(error), deparse1(code), fixed = TRUE)
  }
  expect_refusal(d_map(function(x) if (x > 0) 1, 1), "not give a number", "unsupported")
  partial <- function(x) {
    if (x > 0) y <- 1
    y
  }
  expect_refusal(d_map(partial, 1), "`y`: it is not set on every path", "unsupported")
  expect_refusal(d_map(function(x, y) x + y, 1), "`y` of `f` is missing")
  expect_refusal(d_map(function(x) x, 1, 2), "do not fit `f`")
  f <- function(x) exp(x)
  expect_equal(d_reduce(f, 1), base::exp(1))
  exp <- function(x) 0
  expect_refusal(d_reduce(f, 1), "exp is not R's own function here", "unsupported")
})

test_that("the generated kernels compile", {
  skip_if_not(can_compile(), "this build has no CUDA")
  calls <- c(
    calls_of(names(unary_steps), quote(x)),
    calls_of(c(names(binary_steps), "round", "signif"), quote(x), quote(k))
  )
  f <- function(x, k, flag, y, z) NULL
  body(f) <- Reduce(function(a, b) call("ifelse", quote(flag), a, call("+", b, NA_real_)), calls)
  operands <- list(d_setVector(1:4, "float"), 1:2, c(TRUE, NA), d_setVector(1), 2)
  do.call(compile_fused, c(f, operands))
  compile_fused(function(x) x > 0, 1:3, op = "min")
})

test_that("a captured promise is forced once, under the user's handlers", {
  x <- d_setVector(1:3)
  scaled <- function(k) d_map(function(v) v * k, x)
  scaled(1)
  expect_warning(scaled(nchar(warning("seen"))), "seen")
  forced <- 0
  expect_error(scaled(stop("trial ", forced <- forced + 1)), "trial 1")
  expect_identical(forced, 1)
})
