# Each model is fitted on all of its rows, and on more rows than the bases are built from.
for (chunk in c(10000, 500)) {
  data <- simulate_gam(1500)
  where <- if (chunk < nrow(data)) "above chunk.size" else "below chunk.size"

  test_that(paste("the three families match bam with linear and null terms,", where), {
    expect_matches_bam(y ~ s(x0) + s(x1) + s(x2) + s(x3), data = data, chunk.size = chunk)
    expect_matches_bam(
      success ~ f + s(x0) + s(x1, bs = "cr") + s(x3, bs = "cr") + s(g, bs = "re"),
      family = binomial(), data = data, chunk.size = chunk
    )
    expect_matches_bam(
      count ~ offset(log(exposure)) + s(x0, bs = "cr") + s(x1) + s(x2, bs = "ps") + s(x3),
      family = poisson(), data = data, chunk.size = chunk
    )
  })

  test_that(paste("every one-dimensional basis matches bam,", where), {
    for (basis in c("tp", "ts", "cr", "cs", "cc", "ps", "cp", "bs", "gp", "ds")) {
      expect_matches_bam(y ~ x1 + s(x2, bs = basis, k = 12), data = data, chunk.size = chunk)
    }
    expect_matches_bam(y ~ s(x0, m = 3) + s(x2, bs = "ps", m = 1), data = data, chunk.size = chunk)
    expect_matches_bam(
      y ~ s(w, k = 3) + s(log(x2)) + s(x0, pc = 0.5), data = data, chunk.size = chunk
    )
  })

  test_that(paste("tensor products match bam,", where), {
    expect_matches_bam(y ~ te(x0, x2), data = data, chunk.size = chunk)
    expect_matches_bam(y ~ te(x1, x3, k = 7) + te(x0, x2, k = 6), data = data, chunk.size = chunk)
    expect_matches_bam(y ~ te(x0, x1, x2, k = c(3, 4, 6)), data = data, chunk.size = chunk)
    expect_matches_bam(
      success ~ te(x0, x2, bs = c("tp", "cc"), k = 7),
      family = binomial(), data = data, chunk.size = chunk
    )
    expect_matches_bam(y ~ te(x0, x1, x2, d = 2:1, k = c(8, 6)), data = data, chunk.size = chunk)
    expect_matches_bam(y ~ te(x2, f, bs = c("cr", "re"), k = 8), data = data, chunk.size = chunk)
    expect_matches_bam(y ~ s(x0) + s(x2) + ti(x0, x2, k = 6), data = data, chunk.size = chunk)
    expect_matches_bam(y ~ t2(x0, x2, k = 6), data = data, chunk.size = chunk)
  })

  test_that(paste("by variables and random effects match bam,", where), {
    expect_matches_bam(y ~ f + s(x2, by = f) + s(g, bs = "re"), data = data, chunk.size = chunk)
    expect_matches_bam(
      count ~ f + te(x0, x2, by = f, k = c(3, 6)) + s(x1, by = z, bs = "cr"),
      family = poisson(), data = data, chunk.size = chunk
    )
    expect_matches_bam(
      y ~ s(x2, bs = "cr") + s(x2, by = ordered(f), bs = "cr") + s(g, f, bs = "re") +
        s(x1, g, bs = "re"),
      data = data, chunk.size = chunk
    )
  })

  test_that(paste("parametric terms and weights match bam,", where), {
    expect_matches_bam(y ~ f * x1 + poly(x0, 3) + g + s(x2), data = data, chunk.size = chunk)
    expect_matches_bam(
      y ~ 0 + g:x1 + ordered(f) + I(z > 1) + s(x2), data = data, chunk.size = chunk
    )
    expect_matches_bam(y ~ f:poly(x0, 2) + g * f, data = data, chunk.size = chunk)
    expect_matches_bam(y ~ s(x0) + s(x2), data = data, weights = w, chunk.size = chunk)
    expect_matches_bam(
      cbind(of_five, 5 - of_five) ~ s(x0) + s(x2),
      family = binomial(), data = data, weights = w, chunk.size = chunk
    )
  })
}

data <- simulate_gam(1000, seed = 2)

test_that("nested terms and penalties that do not commute match bam", {
  # The bam() of mgcv 1.9-4 takes nested terms only if they have no constraint, as here.
  expect_matches_bam(y ~ s(x0, bs = "cr", by = z) + te(x0, x2, k = 6, by = z), data = data)
  expect_matches_bam(y ~ s(x0, k = 6, by = z) + te(x0, x1, x2, k = 4, by = z), data = data)
  nested <- y ~ s(x0, bs = "cr") + te(x0, x2, k = 6)
  expect_same_fit(d_bam(nested, data = data), mgcv::gam(nested, data = data, method = "REML"), 0.01)
  expect_matches_bam(y ~ te(x0, x1, x2, bs = "cs", k = 4), data = data)
  expect_matches_bam(y ~ s(x2, bs = "ad", k = 20), data = data)
})

test_that("bases without a compact form match bam", {
  expect_matches_bam(y ~ s(x0, x2, by = f, k = 12), data = data)
  expect_matches_bam(y ~ s(x2, f, bs = "fs", k = 6), data = data)
  data$lags <- cbind(data$x0, data$x1, data$x2)
  expect_matches_bam(y ~ s(lags), data = data)
  expect_matches_bam(y ~ s(x0, bs = "cc"), data = data, knots = list(x0 = seq(0.2, 0.9, len = 10)))
})

test_that("select, gamma, scale, knots and fixed smoothing parameters match bam", {
  expect_matches_bam(y ~ s(x0) + s(x3) + te(x1, x2), data = data, select = TRUE)
  expect_true(expect_matches_bam(y ~ s(x0) + s(x2), data = data, gamma = 2)$close)
  expect_matches_bam(y ~ s(x0) + s(x2), data = data, scale = 0.5)
  expect_matches_bam(count ~ s(x0) + s(x2), family = poisson(), data = data, scale = -1)
  expect_matches_bam(y ~ s(x0, bs = "cr", k = 5), data = data, knots = list(x0 = 1:5 / 6))
  expect_matches_bam(y ~ s(x0) + s(x2), data = data, sp = c(-1, 0.01))
  expect_matches_bam(y ~ s(x0, sp = 2) + s(x1, k = 4, fx = TRUE) + s(x2), data = data)
})

test_that("seeded random models match bam", {
  skip_on_cran()
  for (seed in 1:15) {
    random <- simulate_gam(600, seed = seed)
    terms <- withr::with_seed(seed, {
      basis <- sample(c("tp", "cr", "ps", "cs"), 4, TRUE)
      by <- sample(c("", ", by = f"), 4, TRUE, c(4, 1))
      smooths <- sprintf("s(x%d, bs = '%s', k = %d%s)", 0:3, basis, sample(5:9, 4), by)
      c(sample(smooths, 3), sample(c("f", "z", "s(g, bs = 're')"), 2))
    })
    kind <- seed %% 3 + 1
    expect_matches_bam(
      reformulate(terms, c("y", "success", "count")[kind]),
      family = c("gaussian", "binomial", "poisson")[kind], data = random,
      chunk.size = c(300, 1000)[seed %% 2 + 1]
    )
  }
})

test_that("real data match bam", {
  skip_on_cran()
  expect_matches_bam(
    arr_delay > 15 ~ origin + s(minute, by = origin, bs = "cr") + s(day, bs = "cr", k = 20) +
      s(distance, bs = "cr") + s(carrier, bs = "re"),
    family = binomial(), data = nyc_flights[seq(1, nrow(nyc_flights), by = 25), ]
  )
  expect_matches_bam(
    death ~ s(time, bs = "cr", k = 100) + pm10median + so2median + o3median + tmpd,
    family = poisson(), data = real_data("chicago")
  )
  expect_matches_bam(
    crestlark ~ te(x, y, k = 8),
    family = binomial(), data = real_data("bird")
  )
})

test_that("a fit is repeatable and leaves the random stream alone", {
  withr::local_seed(3)
  before <- .Random.seed
  fit <- function() {
    d_bam(success ~ te(x0, x2, k = 6) + s(g, bs = "re"), binomial(), data, chunk.size = 200)
  }
  expect_identical(fit()[c("coefficients", "Vp")], fit()[c("coefficients", "Vp")])
  expect_identical(.Random.seed, before)
  expect_identical(fit()$backend, if (d_backend() == "cuda") "cuda" else "cpu")
})

test_that("what is not supported is refused by name", {
  refused <- function(code, pattern) expect_refusal(code, pattern, "unsupported")
  refused(d_bam(y ~ s(x0), data = data, method = "NCV"), "NCV")
  refused(d_bam(y ~ s(x0), mgcv::gaulss(), data), "gaulss needs")
  refused(d_bam(list(y ~ s(x0), ~1), data = data), "one linear predictor")
  data$many <- factor(seq_len(nrow(data)))
  data$more <- data$many
  refused(d_bam(y ~ s(many, more, bs = "re"), data = data), "needs 1,000,000 columns")
  refused(d_bam(y ~ s(x0, by = many, k = 50), data = data), "needs 50,000 columns")
  refused(d_bam(y ~ many:more, data = data), "needs 1,000,000 columns")
})

test_that("bad arguments are named", {
  expect_snapshot({
    show_error(d_bam(~ s(x0), data = data))
    show_error(d_bam(y ~ s(x0), family = "nothing", data = data))
    show_error(d_bam(y ~ s(x0), data = data, sp = c(1, 2)))
    show_error(d_bam(y ~ s(x0), data = data, gamma = 0))
    show_error(d_bam(y ~ s(x0), data = data, select = NA))
    show_error(d_bam(y ~ s(x0), data = data, selct = TRUE))
    show_error(d_bam(y ~ s(x0, by = x1 > 0.5), data = data))
    show_error(d_bam(y ~ s(x0, by = I(x1 > 0.5)), data = data))
  })
  expect_refusal(d_bam(y ~ x0, "", data), "`family` must be")
  expect_refusal(d_bam(y ~ x0, data = data, nthreads = sum), "`nthreads` must be")
  expect_refusal(d_bam(y ~ x0, data = data, method = sum), "`method` must be")
  expect_refusal(d_bam(y ~ s(absent), data = data), "absent")
  expect_refusal(d_bam(y ~ s(w), data = data), "`s\\(w\\)` cannot be built")
  expect_refusal(d_bam(y ~ 0, data = data), "no terms")
})
