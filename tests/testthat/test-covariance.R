withr::local_seed(8)

test_that("distances are those of dist(), whatever holds the coordinates", {
  x <- matrix(sample(60), 20, dimnames = list(letters[1:20], c("u", "v", "w")))
  expected <- as.matrix(dist(x))
  for (given in list(x, as.data.frame(x), d_setMatrix(x), d_setMatrix(x, "integer"))) {
    expect_equal(d_getMatrix(d_dist(given)), expected, tolerance = 1e-15)
  }
  expect_equal(d_getMatrix(d_dist(x[1:3, ], x[4:20, 3:1])), expected[1:3, 4:20], tolerance = 1e-15)
  expect_identical(d_bytes(d_dist(d_setMatrix(x, "float"))), 1600)
  expect_identical(is.na(d_getMatrix(d_dist(c(1, NA), 1:2))), matrix(c(FALSE, TRUE), 2, 2))
  expect_identical(dim(d_dist(x[0, ], x)), c(0L, 20L))
  expect_refusal(d_dist(x, x[, 1:2]), "`y` must have the 3 columns of `x`, not 2")
})

test_that("close points far from the origin have accurate, symmetric distances", {
  x <- 1e6 + 1e-3 * random_sites(70)
  found <- d_getMatrix(d_dist(x))
  expect_identical(found, t(found))
  expect_identical(diag(found), numeric(70))
  expect_equal(found, unname(as.matrix(dist(x - 1e6))), tolerance = 1e-14)
})

test_that("great-circle distances are right from millimetres to antipodes", {
  radius <- 6371.0088
  x <- cbind(runif(40, -180, 360), runif(40, -90, 90))
  points <- cbind(cospi(x[, 2] / 180) * cbind(cospi(x[, 1] / 180), sinpi(x[, 1] / 180)))
  chords <- unname(as.matrix(dist(cbind(points, sinpi(x[, 2] / 180)))))
  found <- d_getMatrix(d_dist(x, longlat = TRUE))
  expect_equal(found, 2 * radius * asin(chords / 2), tolerance = 1e-12)
  expect_identical(found, t(found))
  from <- rbind(c(10, 40), c(10, 40), c(-180, 5), c(3, 90))
  to <- rbind(c(10, 40 + 2^-27), c(-170, -40), c(180, 5), c(77, 90))
  arcs <- diag(d_getMatrix(d_dist(from, to, longlat = TRUE))) / radius * 180 / pi
  expect_equal(arcs[1:2] / c(2^-27, 180), c(1, 1), tolerance = 1e-14)
  expect_identical(arcs[3:4], c(0, 0))
  expect_refusal(d_dist(cbind(40, 100), longlat = TRUE), "latitude from -90 to 90")
})

test_that("every model follows its formula, and models add", {
  h <- c(1e-9, runif(50, 0, 4), 30)
  formulas <- list(
    exponential = exp(-h), gaussian = exp(-h^2), powered_exponential = exp(-h^1.3),
    spherical = ifelse(h < 1, 1 - 1.5 * h + 0.5 * h^3, 0), periodic = cos(2 * pi * h),
    rational_quadratic = (1 + h^2 / 2.6)^-1.3,
    matern = 2^-0.3 / gamma(1.3) * h^1.3 * besselK(h, 1.3)
  )
  models <- lapply(names(formulas), function(name) {
    shape <- if (name %in% c("powered_exponential", "rational_quadratic", "matern")) 1.3
    do.call(d_covariance, c(list(name, 3, 2, nugget = 0.5), shape = shape))
  })
  at <- function(model) d_getVector(d_cov(c(2 * h, 0, NA), model))
  expect_equal(lapply(models, at), unname(lapply(formulas, function(x) c(3 * x, 3.5, NA))))
  expect_equal(at(Reduce(`+`, models)), Reduce(`+`, lapply(models, at)))
  expect_output(print(models[[1]] + models[[7]]), "nugget 1, error 0.*matern +3 +2 +1.3")
})

test_that("the Matern correlation is right for any smoothness", {
  h <- c(2^seq(-45, 9.4, by = 0.037), 2^(-31:9))
  matern <- function(h, shape) d_getVector(d_cov(h, d_covariance("matern", shape = shape)))
  for (shape in c(0.001, 0.1, 0.5, 0.77, 1 - 1e-9, 1, 1.5, 2, 2.5, 3.5, 7.3, 18)) {
    expected <- 2^(1 - shape) / gamma(shape) * h^shape * besselK(h, shape, TRUE) * exp(-h)
    expect_lt(max(abs(matern(h, shape) / expected - 1)), 1e-10, label = shape)
    expect_lt(max(abs(matern(h, shape) - expected)[h > 1e-6]), 5e-14, label = shape)
    expect_identical(matern(c(1e4, 1e300, Inf), shape), c(0, 0, 0))
  }
  # Where besselK() overflows, the limit is Gaussian.
  expect_equal(matern(2e5 * c(0.1, 1, 2), 1e10), exp(-c(0.1, 1, 2)^2), tolerance = 1e-9)
})

test_that("measurement error goes on the diagonal of distances among sites alone", {
  model <- d_covariance("gaussian", nugget = 2, error = 4)
  x <- c(a = 1, b = 1, c = 2)
  shared <- exp(-as.matrix(dist(x))^2) + 2 * outer(x, x, "==")
  expect_equal(d_getMatrix(d_cov(dist(x), model)), shared + diag(4, 3))
  expect_equal(d_getMatrix(d_cov(d_dist(x, rev(x)), model)), shared[, 3:1])
})

test_that("parameters out of range are named", {
  expect_refusal(d_covariance("Exp"), "`model` must be one of")
  expect_refusal(d_covariance("gaussian", psill = -1), "`psill` must be at least 0, not -1")
  expect_refusal(d_covariance("gaussian", range = 0), "`range` must be positive")
  expect_refusal(d_covariance("gaussian", error = NA), "`error` must be a finite number")
  expect_refusal(d_covariance("gaussian", shape = 1), "has no `shape`")
  expect_refusal(d_covariance("matern"), "needs a `shape`")
  expect_refusal(d_covariance("powered_exponential", shape = 2.1), "at most 2, not 2.1")
  expect_refusal(rough + 1, "a result of `d_covariance\\(\\)`")
  expect_refusal(d_cov(1, replace(rough, "range", -2)), "`range` must be positive")
  expect_refusal(d_cov(-1, rough), "must not be negative")
})
