skip_on_cran()
data <- simulate_gam(1000, seed = 9)

# How many values the core holds for each row of a model's last term.
row_width <- function(formula, data, ...) {
  prefit <- d_bam(formula, data = data, fit = FALSE, ...)
  term <- bind_term(utils::tail(prefit$model$terms, 1)[[1]], prefit$rows$frame)
  prod(vapply(term$margins, function(margin) {
    ncol(margin$table %||% margin$spline$coefficients) %||%
      switch(margin$form, index = 1, local = 4, dense = margin$columns)
  }, 0))
}

test_that("our thin plate bases are mgcv's, up to the signs of their columns", {
  many <- simulate_gam(2500)
  specs <- list(
    mgcv::s(x0), mgcv::s(x0, z), mgcv::s(x0, x1, z, k = 25), mgcv::s(x2, bs = "ts", m = 3),
    mgcv::s(x0, x1, m = 3, k = 20, fx = TRUE), mgcv::s(x0, m = 1)
  )
  for (spec in specs) {
    ours <- mgcv::smoothCon(with_own_bases(spec, FALSE), many)[[1]]
    theirs <- mgcv::smoothCon(spec, many)[[1]]
    expect_s3_class(ours, "gpublas_tp")
    signs <- sign(colSums(ours$X * theirs$X))
    expect_equal(t(t(ours$X) * signs), theirs$X, tolerance = 1e-7)
    expect_equal(
      lapply(ours[["S"]], `*`, tcrossprod(signs)), as.list(theirs[["S"]]), tolerance = 1e-7
    )
    fields <- c("Xu", "shift", "rank", "null.space.dim", "df", "bs.dim", "p.order")
    expect_equal(ours[fields], theirs[fields])
    expect_equal(mgcv::PredictMat(without_own_bases(ours), many[1:9, ]), ours$X[1:9, ])
  }
})

test_that("models with our thin plate bases match bam, and hold only mgcv's classes", {
  many <- simulate_gam(2600)
  for (formula in c(y ~ s(x0) + s(x1, x2, k = 12), y ~ te(x0, x1, x2, d = 2:1, k = c(8, 6)))) {
    both <- expect_matches_bam(formula, data = many, chunk.size = 2200)
    expect_false(any(grepl("gpublas", deparse(both$fit$smooth))))
  }
})

test_that("repeated bases are mgcv's and stay sparse", {
  models <- c(
    y ~ s(x0, bs = "cr") + s(x2, g, bs = "fs", k = 5),
    y ~ s(g, x2, bs = "fs", k = 5, xt = list(bs = "cr")),
    y ~ s(x0, x2, f, bs = "fs", k = 5), y ~ s(x2, bs = "cr") + s(x2, g, bs = "sz", k = 4, id = 1),
    y ~ s(x0) + s(g, by = z, bs = "re"), y ~ s(x0) + s(g, x1, f, bs = "re")
  )
  for (formula in models) {
    both <- expect_matches_bam(formula, data = data)
    expect_lte(row_width(formula, data), 5)
    fields <- c("S", "rank", "bs.dim", "df", "flev", "null.space.dim", "S.scale", "label")
    last <- function(fit) utils::tail(fit$smooth, 1)[[1]][fields]
    expect_equal(last(both$fit), last(both$reference))
    expect_equal(both$fit$cmX, both$reference$cmX, ignore_attr = TRUE)
  }
  expect_matches_bam(
    y ~ s(g, bs = "re", by = f) + s(x2, f, bs = "fs", k = 5), data = data, select = TRUE
  )
  expect_matches_bam(y ~ 0 + s(g, bs = "re"), data = data)
})

test_that("a Markov random field matches bam, at full and at low rank", {
  neighbours <- lapply(1:20, function(k) setdiff(c(k - 1, k + 1), c(0, 21)))
  map <- list(nb = setNames(neighbours, 1:20))
  expect_matches_bam(y ~ s(x0) + s(g, bs = "mrf", xt = map), data = data)
  expect_matches_bam(y ~ s(x0) + s(g, bs = "mrf", xt = map, k = 4), data = data)
  expect_identical(row_width(y ~ s(g, bs = "mrf", xt = map), data), 1)
})

test_that("soap films, spheres and users' own classes match bam", {
  boundary <- list(list(x0 = c(-0.1, 1.1, 1.1, -0.1, -0.1), x2 = c(-0.1, -0.1, 1.1, 1.1, -0.1)))
  knots <- expand.grid(x0 = 1:3 / 4, x2 = 1:4 / 5)
  film <- y ~ s(x0, x2, bs = "so", k = 8, xt = list(bnd = boundary, nmax = 40))
  withr::local_package("mgcv")
  expect_matches_bam(film, data = data, knots = knots)
  expect_matches_bam(y ~ s(I(80 * x0), I(170 * x2), bs = "sos", k = 15), data = data)

  waves <- function(object, data) cos(outer(data[[object$term]], 0:7 * pi))
  registerS3method("Predict.matrix", "waves.smooth", waves, asNamespace("mgcv"))
  construct <- function(object, data, knots) {
    own <- list(
      X = waves(object, data), S = list(diag((0:7)^4)), rank = 7, null.space.dim = 1, df = 8
    )
    structure(replace(object, names(own), own), class = "waves.smooth")
  }
  registerS3method("smooth.construct", "waves.smooth.spec", construct, asNamespace("mgcv"))
  expect_matches_bam(y ~ s(x2, bs = "waves", by = f), data = data)
})

test_that("a margin whose span the subsample does not show is held in full", {
  data$skewed <- c(seq(0, 1, length.out = 995), 4, 5, 6, 7, 10)
  expect_matches_bam(
    y ~ te(skewed, x2, bs = "ps", m = 1, k = c(10, 4), np = FALSE),
    data = data, chunk.size = 200
  ) |> suppressWarnings()
})

test_that("discrete rounds only the covariates of margins in several dimensions", {
  formula <- y ~ s(x3, bs = "cr") + te(x0, x1, x2, d = 2:1, k = c(8, 4))
  on_grid <- function(x) min(x) + round((x - min(x)) / diff(range(x)) * 11) * diff(range(x)) / 11
  fit <- d_bam(formula, data = data, discrete = 12)
  rounded <- transform(data, x0 = on_grid(x0), x1 = on_grid(x1))
  expect_equal(fit$linear.predictors, as.vector(mgcv::predict.gam(fit, rounded)))
  expect_gt(max(abs(fit$linear.predictors - mgcv::predict.gam(fit, data))), 1e-3)
  # These rows are fewer than the 100 x 100 points of the default grid.
  expect_identical(coef(update(fit, discrete = TRUE)), coef(update(fit, discrete = FALSE)))
  expect_refusal(update(fit, discrete = 1), "`discrete` must be")
})

test_that("real data with surfaces, lags and a Tweedie response match bam", {
  brain <- subset(real_data("brain"), medFPQ > 5e-3)
  expect_matches_bam(medFPQ ~ s(Y, X, k = 60), family = Gamma("log"), data = brain)
  expect_matches_bam(crestlark ~ s(x, y, k = 50), family = binomial(), data = real_data("bird"))

  chicago <- real_data("chicago")
  lagged <- function(x) sapply(0:5, function(lag) c(rep(NA, lag), x)[seq_along(x)])
  days <- list(
    death = chicago$death, time = chicago$time, lag = matrix(0:5, nrow(chicago), 6, byrow = TRUE),
    pm10 = lagged(chicago$pm10median), ozone = lagged(chicago$o3median), heat = lagged(chicago$tmpd)
  )
  lags <- death ~ s(time, bs = "cr", k = 60) + te(ozone, heat, lag, k = c(4, 4, 3))
  # The bam() of mgcv 1.9-4 fails on terms that share a covariate.
  if (packageVersion("mgcv") < "1.9-4") {
    lags <- update(lags, ~ . + te(pm10, lag, k = c(5, 4)))
  }
  expect_matches_bam(lags, family = poisson(), data = days)

  skip_if(packageVersion("mgcv") < "1.9-4")
  withr::local_package("mgcv")
  eggs <- egg.count ~ s(lon, lat, k = 40) + s(I(b.depth^0.5)) + offset(log(net.area))
  fit <- d_bam(eggs, tw(), real_data("mack"))
  reference <- bam(eggs, tw(), real_data("mack"))
  expect_same_fit(fit, reference, 1e-3)
  expect_equal(fit$family$getTheta(TRUE), reference$family$getTheta(TRUE), tolerance = 1e-3)
})
