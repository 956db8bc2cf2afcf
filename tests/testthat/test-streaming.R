skip_on_cran()
data <- simulate_curves(10000)
formula <- y ~ x1 + s(x0, bs = "cr", k = 6) + s(x2, by = f, bs = "cr", k = 4)

# Resident rows take 32 bytes each, or more: their places among two sets of knots, and a linear
# predictor. They are streamed unless there is room for twice that.
room <- nrow(data) * 63

test_that("rows that do not fit are streamed, and give the resident fit", {
  expect_equal_fits(with_room(room / 2, d_bam(formula, data = data)), d_bam(formula, data = data))
  data$w[c(5, 700)] <- 0
  own <- replace(poisson(), "variance", list(function(mu) 1 * mu))
  calls <- alist(
    d_bam(update(formula, success ~ .), binomial(), data, weights = w, method = "REML"),
    d_bam(update(formula, count ~ . + offset(log(exposure))), mgcv::nb(), data),
    d_bam(update(formula, count ~ .), own, data),
    d_gam(count ~ s(x0, bs = "cr") + s(x2, bs = "cr"), mgcv::nb(), data)
  )
  for (call in calls) {
    expect_equal_fits(with_room(room, eval(call)), eval(call))
  }
})

test_that("AR1 series run across streamed blocks", {
  for (starts in list(data$first, seq_len(nrow(data)) %% 2 == 1, logical(nrow(data)))) {
    data$starts <- starts
    fit <- function() d_bam(formula, data = data, weights = w, rho = 0.6, AR.start = starts)
    expect_equal_fits(with_room(room, fit()), fit())
  }
})

test_that("every form of margin is streamed", {
  data$matrix <- cbind(data$x1, data$z)
  data[c("a", "b")] <- lapply(data[c("x0", "x3")], round, 2)
  few <- list(max.knots = 40)
  formulas <- c(
    y ~ matrix + s(x0, x3, k = 12, xt = few), y ~ s(a, b, k = 12, xt = few),
    y ~ s(x0, bs = "gp", xt = few), y ~ s(a, b, bs = "ds", k = 12, xt = few),
    y ~ te(x0, x3, k = 4) + s(x2, by = z, bs = "ps")
  )
  for (formula in formulas) {
    expect_equal_fits(with_room(5e5, d_bam(formula, data = data)), d_bam(formula, data = data))
  }
})

test_that("predictions are streamed", {
  fit <- d_bam(formula, data = data)
  for (type in c("link", "terms")) {
    expect_equal(
      with_room(3e5, predict(fit, data, type, se.fit = TRUE)),
      predict(fit, data, type, se.fit = TRUE),
      tolerance = 1e-12
    )
  }
})

test_that("blocks that are large enough to travel ahead arrive whole", {
  skip_if_not(on_gpu(), "only a GPU uploads")
  data <- data[rep(seq_len(nrow(data)), 120), c("success", "x0", "x2", "w", "g")]
  fit <- function() {
    d_bam(success ~ s(x0, bs = "cr") + s(x2, bs = "cr") + s(g, bs = "re"), binomial(), data, w)
  }
  expect_equal_fits(with_room(1e8, fit()), fit())
})

test_that("a model whose matrices cannot fit is refused at once, with the memory that it needs", {
  data <- data[1:600, ]
  data$many <- factor(rep_len(1:250, 600))
  models <- list(
    list(d_bam, y ~ s(many, bs = "re"), method = "fREML", rho = 0.3),
    list(d_bam, y ~ s(x0, bs = "cr") + s(many, bs = "re"), method = "REML"),
    list(d_bam, y ~ te(x0, x3, k = 14, bs = "ps"), method = "ML"),
    list(d_gam, count ~ s(many, bs = "re"), poisson("sqrt"), method = "GCV.Cp"),
    list(d_gam, count ~ te(x0, x3, k = 13, bs = "ps"), mgcv::nb(), method = "ML")
  )
  for (model in models) {
    fit <- function(...) do.call(model[[1]], c(model[-1], list(data = data, ...)))
    expect_no_message(refusal <- tryCatch(
      with_room(6e5, fit(control = list(trace = TRUE))),
      gpublas_error_memory = conditionMessage
    ))
    expect_match(refusal, "coefficients needs about [0-9.]+ MiB.*under the memory limit")
    needed <- 2^20 * as.double(sub(".*about ([0-9.]+) MiB.*", "\\1", refusal))
    # The terms' own maps come on top.
    expect_equal(with_room(needed + 4e5, fit())$deviance, fit()$deviance, tolerance = 1e-8)
  }
})
