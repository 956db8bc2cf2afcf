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

test_that("a saved fit works in a process that has not loaded mgcv", {
  path <- withr::local_tempfile()
  fit <- d_bam(y ~ s(x0), data = data)
  saveRDS(fit, path)
  output <- run_r(FIT = path, cat(sprintf("%.8f", summary(readRDS(Sys.getenv("FIT")))$edf)))
  expect_identical(output, sprintf("%.8f", summary(fit)$edf))
})
