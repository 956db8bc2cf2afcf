data <- simulate_gam(800)

test_that("rows with NA anywhere are dropped, and padded under na.exclude", {
  data$y[1] <- data$x0[5] <- data$w[9] <- data$exposure[13] <- NA
  data$f[17] <- NA
  both <- expect_matches_bam(y ~ f + s(x0) + offset(exposure), data = data, weights = w)
  expect_identical(both$fit$na.action, both$reference$na.action)
  expect_identical(rownames(both$fit$model), rownames(both$reference$model))
  padded <- d_bam(
    y ~ f + s(x0), data = data, weights = w, offset = exposure, na.action = na.exclude
  )
  expect_identical(which(is.na(unname(residuals(padded)))), c(1L, 5L, 9L, 13L, 17L))
  expect_same_fit(padded, both$fit)
  expect_refusal(d_bam(y ~ s(x0), data = data, na.action = na.fail), "missing values of `y`")
  expect_refusal(d_bam(y ~ s(x0), data = data, na.action = na.pass), "`y` has missing values")
})

test_that("a subset may empty a level", {
  expect_matches_bam(y ~ f + s(x0, by = f) + s(g, bs = "re"), data = data, subset = f != "b")
  expect_matches_bam(
    y ~ s(g, bs = "re"),
    data = data, subset = g != "3", drop.unused.levels = FALSE, chunk.size = 100
  )
  expect_refusal(d_bam(y ~ f, data = data, subset = f == "a"), "`f` must have at least 2 levels")
})

test_that("levels with one or two rows enter the subsample as in bam", {
  data$rare <- factor(replace(as.character(data$f), c(400, 700, 701), c("lone", "pair", "pair")))
  both <- expect_matches_bam(y ~ rare + s(x0, bs = "cr"), data = data, chunk.size = 100)
  expect_identical(both$fit$smooth[[1]]$xp, both$reference$smooth[[1]]$xp)
})

test_that("data as users hold them give the clean fit", {
  data$flag <- factor(data$z > 1)
  data$whole <- round(100 * data$x0)
  formula <- y ~ f + s(whole) + s(x2, by = f, k = 5) + s(flag, bs = "re")
  clean <- d_bam(formula, data = data, chunk.size = 300)
  messy <- transform(data, f = as.character(f), flag = z > 1, whole = as.integer(whole))
  fit <- d_bam(formula, data = messy, chunk.size = 300)
  expect_same_fit(fit, clean)
  expect_equal(predict(fit, messy[1:9, ]), predict(clean, data[1:9, ]))
  expect_same_fit(d_bam(formula, data = as.list(data), chunk.size = 300), clean)
  expect_same_fit(d_bam(formula, data = list2env(data), chunk.size = 300), clean)
  expect_same_fit(d_bam(formula, data = tibble::as_tibble(messy), chunk.size = 300), clean)

  plain <- d_bam(y ~ x1 + s(x0), data = data)
  outside <- data$x0
  expect_same_fit(d_bam(y ~ x1 + s(outside), data = data), plain)
  expect_same_fit(d_bam(y ~ x1 + s(scale(x0)), data = as.matrix(data[c("y", "x0", "x1")])), plain)
})

test_that("every form of a binomial response gives the same fit", {
  numbers <- d_bam(success ~ s(x0), binomial(), data)
  expect_same_fit(d_bam(success == 1 ~ s(x0), binomial, data), numbers)
  expect_same_fit(d_bam(factor(success) ~ s(x0), "binomial", data), numbers)
  data$trials <- replace(rep(5, nrow(data)), 1:10, 0)
  data$of_five[1:10] <- 0
  counts <- d_bam(cbind(of_five, trials - of_five) ~ s(x0), binomial(), data)
  shares <- d_bam(of_five / 5 ~ s(x0), binomial(), data, weights = trials)
  expect_same_fit(counts, shares)
  expect_equal(AIC(counts), AIC(shares))
  expect_warning(d_bam(of_five / 5 ~ x0, binomial(), data), "not a whole number")
})

test_that("offsets, null deviances and zero weights are as in glm", {
  data$w[1:400] <- 0
  fields <- c("coefficients", "fitted.values", "deviance", "null.deviance", "aic", "df.residual")
  for (formula in c(count ~ x0 + f, count ~ 0 + x0)) {
    fit <- d_bam(formula, poisson(), data, weights = w, offset = log(exposure))
    reference <- glm(formula, poisson(), data, weights = w, offset = log(exposure))
    expect_equal(fit[fields], reference[fields], tolerance = 1e-6, ignore_attr = TRUE)
  }
  fit <- d_bam(y ~ x0, data = data, weights = w)
  reference <- lm(y ~ x0, data, weights = w)
  expect_equal(fit$sig2, sigma(reference)^2)
  expect_equal(AIC(fit), AIC(reference))
})

test_that("the median of a long column is exact, whatever its order", {
  withr::local_seed(1)
  n <- 2^17
  columns <- list(rnorm(n), as.double(1:n), sample(3, n + 1, TRUE), c(NA, runif(n)), 1:n %% 8)
  for (x in columns) {
    expected <- quantile(x, c(0, 0.5, 1), type = 3, na.rm = TRUE, names = FALSE)
    fit <- d_bam(y ~ x, data = list(x = x, y = rnorm(length(x))))
    expect_identical(fit$var.summary$x, as.double(expected))
  }
})

test_that("impossible values name their variable", {
  with_value <- function(name, value) `[<-`(data, 3, name, value)
  expect_snapshot({
    show_error(d_bam(y ~ s(x0), data = with_value("x0", Inf)))
    show_error(d_bam(count ~ x0, poisson(), with_value("count", -1)))
    show_error(d_bam(success ~ x0, binomial(), with_value("success", 2)))
    show_error(d_bam(y ~ x0, data = with_value("w", -1), weights = w))
    show_error(d_bam(y ~ offset(log(exposure)), data = with_value("exposure", 0)))
    show_error(d_bam(f ~ x0, data = data))
    show_error(d_bam(y ~ x0, data = transform(data, y = 1)))
    show_error(d_bam(y ~ x0, data = transform(data, x0 = NA_real_)))
  })
  edited <- Gamma()
  edited$variance <- function(mu) mu^2.5
  expect_refusal(d_bam(y ~ x0, edited, data), "`y` does not suit the family")
})
