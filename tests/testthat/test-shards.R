skip_on_cran()
data <- simulate_curves(12000)
formula <- y ~ x1 * f + s(x0) + s(x2, by = f, bs = "cr", k = 6) + s(g, bs = "re")
cluster <- local_cluster()
in_thirds <- function(data) split(data, rep(1:3, each = nrow(data) / 3))

# Fits the call to its `data`, and to `parts` of that.
expect_same_in_parts <- function(call, parts, ...) {
  resident <- eval.parent(call)
  call$data <- quote(shards)
  fit <- eval(call, list(shards = shards_of(cluster, parts)), parent.frame())
  expect_equal_fits(fit, resident, fit$shards$sampled, ...)
  list(fit = fit, resident = resident)
}

test_that("shards give the fit of their rows bound together", {
  data$x0[c(3, 8001)] <- NA
  data$w[5000] <- 0
  data$lags <- cbind(data$x3, data$x1)
  cutoff <- 0.02
  environment(formula) <- environment()
  calls <- alist(
    d_bam(formula, data = data, weights = w, subset = x3 > cutoff, method = "REML"),
    d_bam(update(formula, factor(success) ~ .), binomial(), data = data),
    d_bam(
      count ~ offset(log(exposure)) + s(sqrt(x0), bs = "cr") + I(z > 1), mgcv::nb(),
      data = data
    ),
    d_bam(size ~ s(x0, bs = "cr"), inverse.gaussian("log"), data = data, weights = w),
    d_bam(y ~ lags + s(x0, x3, xt = list(max.knots = 50)), data = data, discrete = TRUE),
    d_bam(formula, data = data, subset = x3 < 0.3 & x0 != 2, chunk.size = 500),
    d_bam(formula, data = data, subset = x3 < 0.1)
  )
  for (call in calls) {
    expect_same_in_parts(call, in_thirds(data))
  }
})

test_that("summary, anova, plot and predict are those of all the rows", {
  pair <- expect_same_in_parts(quote(d_bam(formula, data = data, weights = w)), in_thirds(data))
  both <- function(f, ...) expect_equal(f(pair$fit, ...), f(pair$resident, ...), tolerance = 1e-7)
  both(function(fit) summary(fit)[c("p.table", "s.table", "r.sq", "dev.expl", "n", "residual.df")])
  both(function(fit) capture.output(print(summary(fit)), print(anova(fit))))
  both(function(fit) c(nobs(fit), AIC(fit), BIC(fit), extractAIC(fit), vcov(fit)))
  expect_refusal(vcov(pair$fit, sandwich = TRUE), "all the residuals", "unsupported")
  saved <- withr::local_tempfile()
  saveRDS(pair$fit, saved)
  fresh <- c("-e", shQuote("cat(summary(readRDS(commandArgs(TRUE)))$n)"), saved)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  expect_identical(system2(file.path(R.home("bin"), "Rscript"), fresh, stdout = TRUE), "12000")
  both(predict, data, se.fit = TRUE)
  both(predict, data[1:5, ], type = "terms")
  withr::local_pdf(NULL)
  both(function(fit) lapply(plot(fit, residuals = TRUE), `[`, c("x", "fit", "se")))
  expect_equal(fitted(pair$fit), fitted(pair$resident)[pair$fit$shards$sampled])
  expect_lte(nrow(pair$fit$model), 10000)

  less <- expect_same_in_parts(quote(d_bam(y ~ s(x0), data = data, weights = w)), in_thirds(data))
  for (smaller in less) {
    expect_equal(
      anova(smaller, pair$fit, test = "F"), anova(less$resident, pair$resident, test = "F")
    )
  }
})

test_that("levels that differ between parts are reconciled", {
  data <- data[order(data$g, decreasing = TRUE), ]
  data$f <- factor(replace(as.character(data$f), 11999, "rare"))
  data$year <- 5 * as.integer(data$g) %/% 5
  data$z[1:4000] <- NA
  parts <- lapply(in_thirds(data), droplevels)
  parts[[1]]$z <- NA
  parts[[2]]$f <- as.character(parts[[2]]$f)
  parts[[3]] <- tibble::as_tibble(parts[[3]])
  parts <- c(list(data[0, ]), parts)
  formulas <- c(
    y ~ f + s(g, bs = "re") + s(x0), y ~ factor(year) + as.integer(g) + s(x0),
    y ~ splines::ns(z, knots = 1, Boundary.knots = c(-9, 9)) + relevel(factor(year), "5")
  )
  for (formula in formulas) {
    expect_same_in_parts(quote(d_bam(formula, data = data)), parts)
  }
  # One worker has no rows in use, or no part.
  expect_same_in_parts(
    quote(d_bam(y ~ z + s(x0), data = data[c(1:4000, 8001:12000), ])), parts[c(2, 4)]
  )
  expect_same_in_parts(quote(d_bam(y ~ s(x0), data = data)), list(data))
})

test_that("AR1 series run across shards, also from a start that was dropped", {
  for (start in c(1, 7999, 8000, 8001, 8002)) {
    data$first <- seq_len(nrow(data)) == start
    data$y[start] <- NA
    call <- quote(d_bam(y ~ f + s(x0, bs = "cr"), data = data, rho = 0.5, AR.start = first))
    expect_same_in_parts(call, split(data, seq_len(nrow(data)) > 8000))
  }
})

test_that("terms with constants of their own take the same ones on every worker", {
  data <- data[order(data$x1), ]
  formula <- y ~ poly(x1, 3) + scale(z) + splines::bs(x1, knots = 0.5, Boundary.knots = 0:1)[, 1]
  fit <- d_bam(formula, data = shards_of(cluster, in_thirds(data)))
  expect_equal(c(predict(fit, data)), fitted(lm(formula, data)), tolerance = 1e-8)
})

test_that("what shards cannot do is refused, and names the cause", {
  parts <- in_thirds(data[order(data$x1), ])
  fit <- function(formula, parts, ...) d_bam(formula, data = shards_of(cluster, parts), ...)
  expect_refusal(
    fit(y ~ I(x1 - mean(x1)), parts), "`I\\(x1 - mean\\(x1\\)\\)` depends on other rows"
  )
  expect_refusal(fit(y ~ cut(x1, 4), parts), "`cut\\(x1, 4\\)` depends on other rows")
  shards <- shards_of(cluster, parts)
  expect_refusal(d_bam(y ~ x0, data = shards, subset = x1 > mean(x1)), "`subset` depends on other")
  expect_refusal(d_bam(y ~ x0, data = shards, subset = !duplicated(g)), "`subset` depends on other")
  expect_refusal(
    d_bam(y ~ x0, data = shards, rho = 0.5, AR.start = c(TRUE, diff(w) != 0)), "`AR.start` depends"
  )
  expect_refusal(d_bam(y ~ x0, data = shards, na.action = identity), "`na.action`", "unsupported")
  expect_refusal(d_bam(y ~ x0, data = shards, subset = 1:100), "`subset` must be a logical")
  expect_refusal(d_bam(y ~ x0, data = shards, subset = x0 > 2), "at least 2 complete rows")
  expect_refusal(d_bam(y ~ absent, data = shards), "absent")
  expect_refusal(d_bam(y ~ x0, poisson(), shards), "Worker 1 .* `y` must be at least 0")
  expect_refusal(d_bam(y ~ x0, data = shards, cluster = cluster[1]), "`cluster` must be that of")
  expect_refusal(d_bam(y ~ x0, data = shards, fit = FALSE), "`fit = TRUE`", "unsupported")
  expect_refusal(d_gam(y ~ x0, data = shards), "is for `d_bam\\(\\)`", "unsupported")
  own <- replace(poisson(), "variance", list(function(mu) 1 * mu))
  expect_refusal(d_bam(count ~ x0, own, shards), "`family` runs through", "unsupported")

  edited <- function(...) c(parts[1:2], list(transform(parts[[3]], ...)))
  expect_refusal(fit(y ~ x0, edited(x0 = NULL)), "`x0` is a column of some parts")
  expect_refusal(fit(y ~ x0, edited(x0 = "a")), "`x0` is numeric in some parts and categorical")
  expect_refusal(fit(y ~ x0, edited(x0 = Inf)), "`x0` must be finite")
  expect_refusal(fit(y ~ x0, list(data, 3)), "Worker 2 .* a data frame, not 3 for part 2")
  grades <- lapply(c("low", "high"), function(grade) transform(data, grade = ordered(grade)))
  expect_refusal(fit(y ~ grade, grades), "order of `grade`'s levels")
  unread <- d_shards(cluster, travelling(function(part) stop("no file {", part)), "a")
  expect_refusal(d_bam(y ~ x0, data = unread), "`loader` failed on part 1: no file \\{a")

  expect_refusal(d_shards(2, identity, 1), "`cl` must be a cluster")
  expect_refusal(d_shards(cluster, "read", 1), "`loader` must be a function")
  expect_refusal(d_shards(cluster, identity, data), "`parts` must be a vector or list")
  expect_output(print(shards), "Rows in 3 parts, for 2 workers to load")
})
