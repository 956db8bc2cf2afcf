# A GPU queues small work, factorises small matrices on the host, and walks tall ones in another
# order. These inputs lie beyond each of those sizes.
skip_on_cran()
withr::local_seed(5)

test_that("element-wise functions, totals and subscripts are right in every shape", {
  calls <- expression(
    x + x, x * seq_len(nrow(x)), x - c(1, 2, 3), x > 0, x^2, exp(x), log1p(abs(x)), x %% 2,
    ifelse(x > 0, x, 1:3), sweep(x, 2, seq_len(ncol(x)), "/"), sum(x, na.rm = TRUE), range(x),
    max(x, na.rm = TRUE), any(x > 3), all(x < 99), rowSums(x), colSums(x),
    rowMeans(x, na.rm = TRUE), colMeans(x, na.rm = TRUE), cumsum(x), cummax(x), which(x > 1),
    x[x > 0], replace(x, x > 0, 2L), x[-1, -2], x[c(3, 1), ], x[, c(2, 2, 1)], cbind(x, x, 1),
    rbind(x, 0L, x), t(x), diag(x), scale(x)[, ], norm(x), norm(x, "I"), norm(x, "F"),
    round(x / 3, 1)
  )
  for (shape in list(c(67, 91), c(1031, 7), c(3, 3001), c(17, 400), c(9001, 3))) {
    x <- random_matrix(shape[1], shape[2])
    expect_like_base(calls, list(x = x), tolerance = 1e-10)
    whole <- array(as.integer(3 * x), shape)
    expect_like_base(calls, list(x = replace(whole, length(x) - 5, NA)), tolerance = 1e-10)
    inside <- d_view(d_setMatrix(embed_in_nan(x)), 1 + seq_len(shape[1]), 1 + seq_len(shape[2]))
    for (code in calls) {
      evaluate <- function(x) suppressWarnings(to_host(eval(code, list(x = x))))
      expect_equal(evaluate(inside), evaluate(x), label = deparse(code))
    }
  }
})

test_that("very tall matrices are walked whole", {
  x <- random_matrix(2^20 + 3, 3)
  calls <- expression(x * x[, 1], x[-1, ], colSums(x), cumsum(x), x[x > 1], cor(x), t(x))
  expect_like_base(calls, list(x = x), tolerance = 1e-9)
})

test_that("floats are walked in every shape, and keep NA apart from NaN", {
  calls <- expression(x + x, x * x[, 1], x > 0, is.nan(-x), ifelse(x > 0, x, -1), t(x), exp(x))
  for (shape in list(c(67, 91), c(3, 3001), c(4099, 3))) {
    x <- replace(round(8 * random_matrix(shape[1], shape[2])) / 8, c(7, 5000), c(NA, NaN))
    for (code in calls) {
      result <- to_host(eval(code, list(x = d_setMatrix(x, type = "float"))))
      expect_equal(result, eval(code), tolerance = 1e-6, label = deparse(code))
    }
  }
})

test_that("any() and all() find one value, wherever it lies", {
  size <- 4 * 2^20 + 9
  for (place in c(1, 4096, 4097, 36864, 36865, size - 9, size - 8, size)) {
    flags <- d_zeros(size) > 0
    flags[2] <- NA
    expect_identical(c(any(flags), all(!flags), any(flags, na.rm = TRUE)), c(NA, NA, FALSE))
    flags[place] <- TRUE
    expect_identical(c(any(flags), all(!flags)), c(TRUE, FALSE))
  }
})

test_that("long subscripts follow base R", {
  x <- random_matrix(40000, 2)
  k <- sample(nrow(x), replace = TRUE)
  calls <- expression(x[k, ], x[k])
  for (k in list(k, k + 0.5, c(0, k), c(NA, k), c(-1, k), c(nrow(x) + 1L, k), c(1, k, nrow(x)))) {
    expect_like_base(calls, list(x = x, k = k), list("x"))
  }
})

test_that("outer and Kronecker products are right beyond one run of columns", {
  calls <- expression(outer(x, y[, 1]), outer(y, x[1, ], ">="), kronecker(x, y), y %x% x)
  expect_like_base(calls, list(x = random_matrix(5, 37), y = random_matrix(23, 3)))
})

test_that("tall covariances keep their digits far from zero", {
  for (shape in list(c(5001, 3), c(4096, 20), c(2500, 170))) {
    x <- cbind(random_matrix(shape[1], shape[2]) + 1e7, 0.1)
    expect_like_base(expression(cov(x), cor(x), cor(x, x[, 1:2])), list(x = x), tolerance = 1e-9)
  }
})

test_that("factorisations of larger matrices follow base R", {
  x <- random_matrix(130, 101)
  calls <- expression(
    chol(s), chol2inv(chol(s)), backsolve(chol(s), t(x)), solve(s), solve(s, x[1, ]), det(s / 130),
    qr.R(qr(x)), qr(cbind(x[, 1], x))$pivot, lapply(eigen(s), abs), lapply(svd(x), abs),
    svd(t(x))$d, chol(s - 99), solve(crossprod(x[1:50, ])), svd(x * NA), eigen(s / 0), qr(x / 0)
  )
  expect_like_base(calls, list(x = x, s = crossprod(x)), tolerance = 1e-8)
})

test_that("products with extreme factors follow base R", {
  inputs <- list(
    0:5000, c(1e-300, 1e300, 1e300, 1e-300), c(rep(1e-200, 300), 0, rep(1e200, 300)),
    rep(c(1e-100, 1e100), 700)
  )
  for (x in inputs) {
    expect_like_base(expression(prod(x), cumprod(x), norm(cbind(x), "F")), list(x = x))
  }
  expect_equal(norm(d_setMatrix(c(3e-200, 4e-200)), "F") * 1e200, 5)
})
