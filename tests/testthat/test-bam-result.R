data <- simulate_gam(2000)
formula <- ~ f + poly(x1, 2) + s(x0) + s(x2, by = f, bs = "cr") + s(g, bs = "re")
models <- list(
  gaussian = y ~ ., binomial = success ~ ., poisson = count ~ . + offset(log(exposure))
)

for (family in names(models)) {
  model <- update(formula, models[[family]])
  fit <- d_bam(model, family, data, weights = w, chunk.size = 800)
  reference <- mgcv::bam(model, family, data, weights = w, chunk.size = 800)

  test_that(paste("the fields are bam's for the", family), {
    expect_s3_class(fit, c("d_bam", "bam", "gam", "glm", "lm"), exact = TRUE)
    exact <- c(
      "assign", "cmX", "contrasts", "min.edf", "nsdf", "offset", "var.summary", "xlevels", "y",
      "prior.weights", "df.null", "rank", "method", "scale.estimated", "pred.formula", "pterms",
      "terms", "model"
    )
    for (name in exact) {
      expect_equal(fit[[name]], reference[[name]], ignore_attr = name == "cmX", label = name)
    }
    estimated <- c(
      "coefficients", "Vp", "Ve", "Vc", "edf", "edf1", "edf2", "sp", "sig2", "fitted.values",
      "residuals", "weights", "deviance", "df.residual", "aic"
    )
    for (name in estimated) {
      expect_equal(
        fit[[name]], reference[[name]], tolerance = 2e-3, ignore_attr = TRUE, label = name
      )
    }
    expect_identical(names(fit$sp), names(reference$sp))
    expect_equal(crossprod(fit$R), crossprod(reference$R), tolerance = 1e-4, ignore_attr = TRUE)
    # Older versions of mgcv report the working model's score for other families.
    if (family == "gaussian" || packageVersion("mgcv") >= "1.9-4") {
      expect_equal(fit$gcv.ubre, reference$gcv.ubre, tolerance = 1e-6, ignore_attr = TRUE)
    }
  })

  test_that(paste("mgcv's methods work for the", family), {
    for (table in c("p.table", "s.table", "r.sq")) {
      expect_equal(summary(fit)[[table]], summary(reference)[[table]], tolerance = 2e-3)
    }
    expect_equal(anova(fit)$pTerms.table, anova(reference)$pTerms.table, tolerance = 2e-3)
    expect_lt(abs(AIC(fit) - AIC(reference)), 0.05)
    new <- simulate_gam(20, seed = 5)
    for (type in c("link", "response", "terms")) {
      expect_equal(
        predict(fit, new, type = type, se.fit = TRUE),
        predict(reference, new, type = type, se.fit = TRUE),
        tolerance = 1e-3
      )
    }
    expect_equal(as.vector(predict(fit)), fit$linear.predictors)
    withr::local_pdf(NULL)
    curves <- function(fit) lapply(plot(fit, pages = 1), `[[`, "fit")
    expect_equal(curves(fit), curves(reference), tolerance = 1e-3)
    expect_output(print(fit), "fREML score")
  })
}

test_that("anova compares two fits, and update refits", {
  small <- d_bam(count ~ s(x0), poisson(), data)
  large <- update(small, ~ . + s(x2))
  theirs <- lapply(list(small, large), function(fit) mgcv::bam(formula(fit), poisson(), data))
  expect_equal(
    anova(small, large, test = "Chisq"), anova(theirs[[1]], theirs[[2]], test = "Chisq"),
    tolerance = 1e-3
  )
})

test_that("a saved fit works in a process that has not loaded mgcv, or that lacks gpublas", {
  path <- withr::local_tempfile()
  fit <- d_bam(count ~ s(x0, x1, k = 8), mgcv::nb(), simulate_gam(2500), chunk.size = 2100)
  saveRDS(fit, path)
  output <- run_r(FIT = path, cat(sprintf("%.8f", summary(readRDS(Sys.getenv("FIT")))$edf)))
  expect_identical(output, sprintf("%.8f", summary(fit)$edf))

  script <- paste(
    "fit <- readRDS(commandArgs(TRUE));",
    "value <- predict(fit, list(x0 = 0.3, x1 = 0.6), 'response');",
    "cat(sprintf('%.8f', value), isNamespaceLoaded('gpublas'))"
  )
  output <- system2(
    file.path(R.home("bin"), "Rscript"), c("-e", shQuote(script), path), TRUE, env = "R_TESTS="
  )
  expect_identical(
    output, sprintf("%.8f FALSE", predict(fit, list(x0 = 0.3, x1 = 0.6), "response"))
  )
})

test_that("mgcv's checks and other packages' summaries take a fit", {
  formula <- success ~ f + x1 + s(x0) + s(x2, bs = "cr") + s(g, bs = "re")
  withr::local_pdf(NULL)
  for (method in c("fREML", "GCV.Cp")) {
    fits <- lapply(list(d_bam, mgcv::bam), function(fitter) {
      fitter(formula, binomial(), data, method = method)
    })
    expect_alike <- function(f) expect_equal(f(fits[[1]]), f(fits[[2]]), tolerance = 5e-3)
    expect_output(mgcv::gam.check(fits[[1]], k.rep = 5), "Basis dimension")
    expect_alike(function(fit) mgcv::k.check(fit, n.rep = 1)[, 1:3])
    expect_alike(function(fit) mgcv::concurvity(fit, full = FALSE)$estimate)
    expect_alike(function(fit) withr::with_output_sink(nullfile(), mgcv::gam.vcomp(fit)))
    expect_alike(vcov)
    for (type in c("deviance", "pearson", "working", "response")) {
      expect_alike(function(fit) residuals(fit, type))
    }
  }
  skip_if_not_installed("emmeans")
  expect_alike(function(fit) as.data.frame(emmeans::emmeans(fit, "f", data = data))[2:3])
  skip_if_not_installed("marginaleffects")
  expect_alike(function(fit) marginaleffects::avg_slopes(fit, variables = "x1")$std.error)
})

test_that("a fit leaves the caller's formula as it was", {
  size <- 5
  formula <- y ~ s(x0, k = size)
  fit <- d_bam(formula, data = data)
  expect_identical(environment(formula), environment())
  expect_identical(environment(fit$formula), globalenv())
})

test_that("the tests of penalised terms are mgcv's", {
  data$id <- withr::with_seed(1, factor(sample(300, nrow(data), TRUE)))
  models <- list(
    gaussian = y ~ x1 + I(2 * x1) + s(x0) + s(x3, bs = "cs") + s(g, bs = "re") + s(id, bs = "re"),
    binomial = success ~ f + te(x0, x2, bs = "cs", k = 4) + s(id, bs = "re")
  )
  for (family in names(models)) {
    fit <- d_bam(models[[family]], family, data)
    expect_true(suits_own_tests(fit))
    expect_equal(summary(fit), mgcv::summary.gam(fit), tolerance = 1e-4)
  }
})

test_that("a random effect that many rows determine loses one degree of freedom to the intercept", {
  many <- withr::with_seed(
    1,
    data.frame(g = factor(sample(12, 2e5, TRUE)), h = factor(sample(5, 2e5, TRUE)), e = rnorm(2e5))
  )
  many$y <- as.integer(many$g) + as.integer(many$h) / 3 + many$e
  expect_equal(summary(d_bam(y ~ s(g, bs = "re"), data = many))$s.table[, "Ref.df"], 11)
  both <- summary(d_bam(y ~ s(g, bs = "re") + s(h, bs = "re"), data = many))
  expect_equal(unname(both$s.table[, "Ref.df"]), c(11, 4))
})

test_that("an interrupt stops a fit at once and frees its memory", {
  skip_on_cran()
  output <- run_r({
    data <- data.frame(x = runif(30000), y = rpois(30000, 2))
    for (fitter in list(d_bam, d_gam)) {
      reports <- 0
      interrupt <- function(condition) {
        reports <<- reports + 1
        tools::pskill(Sys.getpid(), tools::SIGINT)
        invokeRestart("muffleMessage")
      }
      outcome <- tryCatch(
        withCallingHandlers(
          fitter(y ~ s(x), poisson(), data, control = list(trace = TRUE)),
          message = interrupt
        ),
        interrupt = function(condition) "interrupted"
      )
      cat(identical(outcome, "interrupted"), reports, d_memory()$used, "")
    }
    cat(d_bam(y ~ s(x), poisson(), data)$converged, "\n")
  })
  expect_identical(trimws(paste(output, collapse = "")), "TRUE 1 0 TRUE 1 0 TRUE")
})
