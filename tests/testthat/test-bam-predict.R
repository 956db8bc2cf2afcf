skip_on_cran()
data <- simulate_gam(1000, seed = 7)
new <- simulate_gam(2300, seed = 8)

# mgcv's prediction from the same fit is the reference.
expect_mgcv_prediction <- function(fit, ...) {
  testthat::expect_equal(predict(fit, ...), mgcv::predict.gam(fit, ...), tolerance = 1e-7)
}

fit <- d_bam(
  count ~ f + poly(x1, 2) + offset(log(exposure)) + I(z > 1) + s(x2, by = f, bs = "cr") +
    te(x0, x3, k = 6) + s(z) + s(g, bs = "re"),
  poisson(), data
)

test_that("large predictions do not go through mgcv's model matrix", {
  inside <- data[rep(1:1000, 3), ]
  rows <- numeric()
  spy <- function(data) rows <<- c(rows, NROW(data[[1]]))
  suppressMessages(
    trace("PredictMat", bquote(.(spy)(data)), print = FALSE, where = asNamespace("mgcv"))
  )
  withr::defer(suppressMessages(untrace("PredictMat", where = asNamespace("mgcv"))))
  predict(fit, inside, se.fit = TRUE)
  expect_lt(max(rows), 1100)
  expect_lt(sum(rows), 5000)
})

test_that("each type and choice of terms gives mgcv's prediction", {
  for (type in c("link", "response", "terms")) {
    for (se in c(FALSE, TRUE)) {
      expect_mgcv_prediction(fit, new, type = type, se.fit = se)
      expect_mgcv_prediction(fit, new, type = type, se.fit = se, exclude = c("s(g)", "s(x2):fb"))
      expect_mgcv_prediction(fit, new, type = type, se.fit = se, terms = c("f", "te(x0,x3)"))
    }
  }
  expect_mgcv_prediction(fit, new, se.fit = TRUE, unconditional = TRUE)
  expect_mgcv_prediction(fit, new, se.fit = TRUE, exclude = unique(coefficient_labels(fit)))
  expect_mgcv_prediction(fit, new, type = "iterms", se.fit = TRUE)
  expect_mgcv_prediction(fit, new[1, ], se.fit = TRUE)
})

test_that("missing values, new levels and far covariates affect only their own rows", {
  odd <- transform(new, f = as.character(f), g = factor(g, rev(levels(g))))
  odd$x0[c(1, 50)] <- c(NA, 1e6)
  odd$f[7] <- NA
  odd$x2[9] <- -3
  expect_mgcv_prediction(fit, odd, se.fit = TRUE)
  expect_mgcv_prediction(fit, tibble::as_tibble(odd), type = "terms")
  expect_mgcv_prediction(fit, odd, na.action = na.omit)
  untouched <- -c(1, 7, 9, 50)
  expect_equal(predict(fit, odd)[untouched], predict(fit, new)[untouched], tolerance = 1e-12)
  odd$g <- replace(as.character(odd$g), 3, "new")
  expect_warning(with_new <- predict(fit, odd), "not in original fit")
  expect_equal(with_new, suppressWarnings(mgcv::predict.gam(fit, odd)), tolerance = 1e-7)
})

test_that("the fit's own rows are padded for na.exclude", {
  new$x0[c(4, 90)] <- NA
  own <- d_bam(y ~ offset(x1) + s(x0), data = new, na.action = na.exclude)
  expect_mgcv_prediction(own, se.fit = TRUE)
  expect_mgcv_prediction(own, type = "terms")
})

test_that("every form of term predicts as in mgcv", {
  data$lags <- cbind(data$x0, data$x1)
  new$lags <- cbind(new$x0, new$x1)
  contrasts(data$g) <- contr.sum(20)
  models <- c(
    y ~ g * x1 + ordered(f) + s(x0, bs = "cc") + s(x2, bs = "ps", by = z),
    y ~ s(x0, x1) + s(x2, f, bs = "fs", k = 5) + s(x3, g, bs = "re"),
    y ~ te(x0, x1, x2, d = 2:1, k = c(8, 4)) + s(x3, f, bs = "sz", k = 5),
    y ~ 0 + s(lags) + s(x2, x3, bs = "gp", k = 10) + s(z, by = f, k = 4) +
      s(z, by = f, k = 5, m = 1)
  )
  for (model in models) {
    expect_mgcv_prediction(d_bam(model, data = data, chunk.size = 500), new, se.fit = TRUE)
  }
  expect_mgcv_prediction(d_bam(y ~ f + s(x0), data = data, drop.intercept = TRUE), new)
})
