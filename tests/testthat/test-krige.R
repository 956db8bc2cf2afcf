withr::local_seed(9)
coords <- random_sites(60)
newcoords <- random_sites(25)
y <- rnorm(60, 5 * coords[, 1])
gp <- d_gp(coords, newcoords)

expect_kriging <- function(found, expected, tolerance = 1e-10) {
  expect_equal(found$mean, expected$mean, tolerance = tolerance)
  expect_equal(found$variance, diag(expected$covariance), tolerance = tolerance)
}

test_that("simple, ordinary and universal kriging follow their formulas", {
  plain <- function(...) plain_kriging(coords, newcoords, y, plain_rough, ...)
  ordinary <- plain(ones(60), ones(25))
  expect_kriging(d_krige(gp, y, rough), ordinary)
  expect_equal(d_gp_loglik(gp, y, rough, "estimate"), ordinary$loglik)
  expect_kriging(d_krige(gp, y, rough, mean = 2L), plain(ones(60), ones(25), 2))
  expect_equal(d_gp_loglik(gp, d_setVector(y), rough, 2), plain(ones(60), ones(25), 2)$loglik)
  x <- cbind(1, coords)
  newx <- cbind(1, newcoords)
  universal <- plain(x, newx)
  expect_kriging(d_krige(gp, y, rough, x = x, newx = newx), universal)
  expect_kriging(d_krige(gp, y, rough, x = coords + 1e6, newx = newcoords + 1e6), universal, 1e-8)
  expect_equal(d_gp_loglik(gp, y, rough, "estimate", x = coords), universal$loglik)
  expect_kriging(d_krige(gp, y, rough, 1:3, coords, newcoords), plain(x, newx, 1:3))
  expect_kriging(d_krige(d_gp(coords, newcoords, type = "float"), y, rough), ordinary, 1e-4)
})

test_that("random problems with several responses and measurement error follow the formulas", {
  for (trial in 1:12) {
    size <- c(sample(4:150, 1), sample(2:40, 1))
    dimensions <- sample(3, 1)
    sites <- lapply(size, random_sites, dimensions)
    z <- random_matrix(size[1], sample(2:6, 1))
    x <- lapply(size, function(count) cbind(1, rnorm(count)))
    error <- sample(c(0, 0.3), 1)
    model <- rough + d_covariance("spherical", 0, error = error)
    beta <- if (trial %% 2 == 0) random_matrix(2, ncol(z))
    expected <- plain_kriging(sites[[1]], sites[[2]], z, plain_rough, x[[1]], x[[2]], beta, error)
    process <- d_gp(sites[[1]], sites[[2]])
    found <- d_krige(process, z, model, beta %||% "estimate", x[[1]], x[[2]])
    expect_kriging(lapply(found, unname), expected, 1e-8)
    expect_equal(d_gp_loglik(process, z, model, beta %||% "estimate", x[[1]]), expected$loglik)
  }
})

test_that("the meuse data give gstat's means and variances", {
  skip_if_not_installed("gstat")
  data <- new.env()
  utils::data("meuse", "meuse.grid", package = "sp", envir = data)
  meuse <- data$meuse
  grid <- data$meuse.grid[seq(1, 3103, 7), ]
  process <- d_gp(meuse[c("x", "y")], grid[c("y", "x")])
  vgm <- gstat::vgm
  pairs <- list(
    list(d_covariance("spherical", 0.6, 900, nugget = 0.05), vgm(0.6, "Sph", 900, 0.05)),
    list(
      d_covariance("matern", 0.7, 200, 1.3, error = 0.1),
      vgm(0.7, "Mat", 200, kappa = 1.3, Err = 0.1)
    ),
    list(d_covariance("powered_exponential", 1, 500, 1.5), vgm(1, "Exc", 500, kappa = 1.5)),
    list(
      d_covariance("gaussian", 0.4, 600) + d_covariance("exponential", 0.2, 100),
      vgm(0.4, "Gau", 600, add.to = vgm(0.2, "Exp", 100))
    )
  )
  for (pair in pairs) {
    ours <- function(...) d_krige(process, log(meuse$zinc), pair[[1]], ...)
    agree <- function(found, formula, ...) {
      expected <- gstat::krige(formula, ~ x + y, meuse, grid, pair[[2]], ..., debug.level = 0)
      expect_lt(max(abs(found - expected[c("var1.pred", "var1.var")])), 1e-8)
    }
    agree(ours(mean = 5.9), log(zinc) ~ 1, beta = 5.9)
    agree(ours(), log(zinc) ~ 1)
    agree(ours(x = sqrt(meuse$dist), newx = sqrt(grid$dist)), log(zinc) ~ sqrt(dist))
  }
})

test_that("a million prediction sites are kriged in blocks", {
  skip_on_cran()
  many <- random_sites(1e6)
  process <- d_gp(coords[1:30, ], many)
  old <- d_memory_limit(d_memory()$used + 2^26)
  withr::defer(d_memory_limit(old))
  found <- d_krige(process, cbind(y, -y)[1:30, ], rough, x = coords[1:30, 1], newx = many[, 1])
  some <- c(1, sample(1e6, 50), 1e6)
  expected <- plain_kriging(
    coords[1:30, ], many[some, ], y[1:30], plain_rough, cbind(1, coords[1:30, 1]),
    cbind(1, many[some, 1])
  )
  expect_kriging(list(mean = -found$mean[some, 2], variance = found$variance[some]), expected)
})

test_that("draws are the conditional factor times R's normal numbers", {
  expected <- plain_kriging(coords, newcoords, y, plain_rough, ones(60), ones(25), 2)
  for (nsim in c(1, 4)) {
    normals <- withr::with_seed(1, random_matrix(25, nsim))
    wanted <- expected$mean + crossprod(chol(expected$covariance), normals)
    draw <- function(gp) d_getMatrix(withr::with_seed(1, d_gp_simulate(gp, y, rough, 2, nsim)))
    expect_equal(draw(gp), wanted, tolerance = 1e-10)
    expect_equal(draw(d_gp(coords, newcoords, type = "float")), wanted, tolerance = 1e-4)
  }
  expect_identical(dim(d_gp_simulate(gp, y, rough, 2, nsim = 0)), c(25L, 0L))
})

test_that("draws have the moments of universal kriging, for each response", {
  outside <- 3 * newcoords[1:5, ]
  z <- cbind(a = y, b = rev(y))
  expected <- plain_kriging(coords, outside, z, plain_rough, cbind(1, coords), cbind(1, outside))
  count <- 40000
  draws <- d_gp_simulate(d_gp(coords, outside), z, rough, "estimate", count, coords, outside)
  spread <- sqrt(diag(expected$covariance))
  for (name in colnames(z)) {
    own <- d_getArray(draws)[, , name]
    expect_lt(max(abs(rowMeans(own) - expected$mean[, name]) / spread), 4.5 / sqrt(count))
    expect_lt(max(abs(cov(t(own)) - expected$covariance) / outer(spread, spread)), 6 / sqrt(count))
  }
})

test_that("coincident prediction sites share their values, and observed ones keep theirs", {
  sites <- rbind(newcoords[1, ], coords[7, ], newcoords[1:2, ], coords[7, ])
  process <- d_gp(coords, sites)
  found <- d_krige(process, y, rough)
  expect_equal(found$mean[2], y[7])
  expect_true(found$variance[2] >= 0 && found$variance[2] < 1e-14)
  draws <- d_getMatrix(d_gp_simulate(process, y, rough, "estimate", 20000))
  expect_equal(draws[c(2, 5), ], matrix(y[7], 2, 20000))
  expect_equal(draws[1, ], draws[3, ])
  expect_equal(apply(draws, 1, var), found$variance, tolerance = 0.05)
  noisy <- d_covariance("exponential", error = 0.5)
  draws <- d_getMatrix(d_gp_simulate(process, y, noisy, 0, 20000))
  expect_equal(draws[2, ], draws[5, ])
  expect_equal(var(draws[2, ]), d_krige(process, y, noisy, 0)$variance[2], tolerance = 0.05)
})

test_that("a singular covariance is an error that names its cause, and the next call works", {
  twice <- rbind(coords, coords[12, ])
  process <- d_gp(twice, newcoords)
  expect_refusal(d_krige(process, c(y, 0), rough), "sites 12 and 61 coincide", "numeric")
  expected <- plain_kriging(twice, newcoords, c(y, 0), plain_rough, ones(61), ones(25), error = 1)
  expect_kriging(d_krige(process, c(y, 0), replace(rough, "error", 1)), expected)
  smooth <- d_covariance("gaussian", range = 5)
  expect_refusal(d_gp_loglik(gp, y, smooth, 0), "not positive definite.*observed site", "numeric")
  expect_refusal(d_gp_simulate(d_gp(0, 1:60 / 60), 1, smooth, 0), "prediction site", "numeric")
  expect_refusal(d_krige(gp, y, d_covariance("periodic")), "1 dimension, and the sites have 2")
})

test_that("data that do not fit the sites are refused", {
  expect_refusal(d_krige(gp, replace(y, 4, NA), rough), "`y` has a missing .* in row 4")
  expect_refusal(d_krige(gp, y[-1], rough), "each of 60 observed sites")
  expect_refusal(d_krige(gp, y, rough, x = coords), "`x` and `newx` must be given together")
  expect_refusal(d_krige(gp, y, rough, 1, coords, newcoords), "the trend's 3 coefficients")
  expect_refusal(d_krige(gp, y, rough, x = coords[, c(1, 1)], newx = newcoords), "rank is only 2")
  expect_refusal(d_gp_loglik(gp, y, rough), "`mean` must be given")
  expect_refusal(d_krige(d_gp(coords), y, rough), "no prediction sites")
})

test_that("optim() finds the maximum of the plain likelihood", {
  fit <- function(loglik) optim(c(0, -1), function(p) -loglik(exp(p)), method = "BFGS")$par
  ours <- function(p) d_gp_loglik(gp, y, d_covariance("exponential", p[1], p[2], error = 1), 2)
  plain <- function(p) {
    covariance <- function(d) p[1] * exp(-d / p[2])
    plain_kriging(coords, newcoords, y, covariance, ones(60), ones(25), 2, 1)$loglik
  }
  expect_equal(fit(ours), fit(plain), tolerance = 1e-5)
})
