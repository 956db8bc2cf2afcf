test_that("reductions match plain R", {
  references <- list(
    d_asum = function(x) sum(abs(x)), d_nrm2 = function(x) sqrt(sum(x^2)),
    d_iamax = function(x) max(0, which.max(abs(x))), d_iamin = function(x) max(0, which.min(abs(x)))
  )
  for (name in names(references)) {
    expect_sweep(name, draws = 40, function(n, incx) {
      x <- exact_values(n)
      list(operands = list(x = spread(x, incx)), result = references[[name]](x))
    })
  }
  expect_sweep("d_dot", function(n, incx, incy) {
    x <- exact_values(n)
    y <- exact_values(n)
    list(operands = list(x = spread(x, incx), y = spread(y, incy)), result = sum(x * y))
  })
})

# A problem in which the pairs (x, y) are multiplied by the matrix h.
pair_problem <- function(n, incx, incy, h, arguments = NULL) {
  pairs <- exact_matrix(2, n)
  stored <- function(pairs) list(x = spread(pairs[1, ], incx), y = spread(pairs[2, ], incy))
  list(operands = stored(pairs), changed = stored(h %*% pairs), arguments = arguments)
}

test_that("updates and rotations match plain R", {
  expect_sweep("d_scal", function(n, alpha, incx) {
    x <- spread(exact_values(n), incx)
    list(operands = list(x = x), changed = list(x = alpha * x))
  })
  expect_sweep("d_axpy", function(n, alpha, incx, incy) {
    pair_problem(n, incx, incy, rbind(c(1, 0), c(alpha, 1)))
  })
  expect_sweep("d_copy", function(n, incx, incy) pair_problem(n, incx, incy, cbind(c(1, 1), 0)))
  expect_sweep("d_swap", function(n, incx, incy) pair_problem(n, incx, incy, 1 - diag(2)))
  expect_sweep("d_rot", function(n, incx, incy) {
    pair_problem(n, incx, incy, rbind(c(0.6, 0.8), c(-0.8, 0.6)), list(c = 0.6, s = 0.8))
  })
  implied <- list(diag(2), cbind(2:3, 4:5), cbind(c(1, 3), c(4, 1)), cbind(c(2, -1), c(1, 5)))
  for (flag in -2:1) {
    expect_sweep("d_rotm", draws = 30, function(n, incx, incy) {
      pair_problem(n, incx, incy, implied[[flag + 3]], list(param = c(flag, 2:5)))
    })
  }
})

test_that("d_rotg finds the rotation onto the first axis", {
  for (a in c(0, 3, -1e-3)) {
    for (b in c(0, -4, 1e5)) {
      g <- d_rotg(a, b)
      expect_equal(c(g$c * a + g$s * b, g$c * b - g$s * a, g$c^2 + g$s^2), c(g$r, 0, 1))
    }
  }
  expect_equal(d_rotg(4, 3), list(r = 5, z = 0.6, c = 0.8, s = 0.6))
  expect_refusal(d_rotg(NA, 1), "`a` must be a finite number")
})

test_that("d_rotmg clears the second element and keeps scaled lengths", {
  cases <- expand.grid(d1 = c(1e-9, 2, 1e9), d2 = c(1e-9, 3, 1e9), x1 = c(-1, 7), y1 = c(0, 2))
  for (case in split(cases, seq_len(nrow(cases)))) {
    g <- do.call(d_rotmg, case)
    pairs <- d_rotm(d_setVector(c(case$x1, 1)), d_setVector(c(case$y1, -2)), g$param)
    x <- d_getVector(pairs$x)
    y <- d_getVector(pairs$y)
    expect_equal(c(x[1], y[1]), c(g$x1, 0))
    expect_equal((g$d1 * x[2]^2 + g$d2 * y[2]^2) / (case$d1 + 4 * case$d2), 1)
  }
  expect_refusal(d_rotmg(-1, 1, 1, 1), "`d1` must be at least 0")
  expect_refusal(d_rotmg(Inf, 1, 1, 1), "`d1` must be a finite number")
})

test_that("long vectors are reduced across threads and blocks", {
  withr::local_seed(1)
  x <- exact_values(700001)
  x[c(400000, 650000)] <- -2
  x[c(300001, 690000)] <- 0
  for (type in c("double", "float")) {
    device <- d_setVector(x, type)
    expect_identical(c(d_iamax(device), d_iamin(device)), c(400000L, 300001L))
    expect_equal(d_asum(device), sum(abs(x)), tolerance = 1e-6)
    expect_equal(d_dot(device, device), sum(x^2), tolerance = 1e-6)
    expect_identical(d_getVector(d_axpy(x, device, 2)), 3 * x)
  }
})

test_that("NA, NaN, Inf and extreme sizes are data", {
  for (type in c("double", "float")) {
    x <- d_setVector(c(NA, 2, NaN, -Inf, 1), type)
    expect_identical(c(d_iamax(x), d_iamin(x), d_iamax(d_setVector(NaN, type))), c(4L, 5L, 0L))
    expect_identical(d_iamin(d_setVector(c(NA, Inf), type)), 2L)
    for (part in list(x, d_view(x, 1:2), d_setVector(c(numeric(1e5), NA, 1), type))) {
      expect_identical(is.na(c(d_asum(part), d_nrm2(part), d_dot(part, part))), rep(TRUE, 3))
    }
    expect_identical(d_nrm2(d_setVector(c(1, Inf), type)), Inf)
    expect_true(identical(d_getVector(d_copy(x, d_zeros(5, type = type))), c(NA, 2, NaN, -Inf, 1)))
    expect_identical(is.na(d_getVector(d_scal(x, 0))), c(TRUE, FALSE, TRUE, TRUE, FALSE))
  }
  expect_equal(d_nrm2(c(3e200, 4e200)), 5e200)
  expect_equal(d_nrm2(c(3e-200, 4e-200)) / 5e-200, 1)
  expect_equal(d_nrm2(d_setVector(c(3e30, 4e30), "float")), 5e30, tolerance = 1e-6)
})
