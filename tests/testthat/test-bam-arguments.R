data <- simulate_gam(1200, seed = 3)

test_that("smooths with one id share a basis and their smoothing parameters", {
  for (chunk in c(10000, 400)) {
    both <- expect_matches_bam(y ~ f + s(x2, by = f, id = 1), data = data, chunk.size = chunk)
    expect_equal(both$fit$full.sp, both$reference$full.sp, tolerance = 1e-3)
    expect_matches_bam(
      count ~ s(x0, id = "a", bs = "cr", k = 7) + s(x1) + s(z, id = "a"),
      family = poisson(), data = data, chunk.size = chunk
    )
    expect_matches_bam(
      y ~ te(x0, x1, id = 1, k = 6) + te(x2, x3, id = 1), data = data, chunk.size = chunk
    )
  }
  expect_refusal(d_bam(y ~ s(x0, id = 1) + s(x1, x2, id = 1), data = data), "not its shape")
})

test_that("paraPen matches bam, and a ridge on indicators is a random effect", {
  data$levels <- model.matrix(~ g - 1, data)
  data$bumps <- outer(data$x2, 1:8 / 9, function(x, centre) dnorm(x, centre, 0.1))
  ridge <- list(levels = list(diag(20)))
  both <- expect_matches_bam(y ~ x1 + levels + s(x0), data = data, paraPen = ridge)
  expect_identical(names(both$fit$sp), names(both$reference$sp))
  expect_same_fit(both$fit, d_bam(y ~ x1 + s(x0) + s(g, bs = "re"), data = data), 1e-4)
  expect_equal(summary(both$fit)$s.table, summary(both$reference)$s.table, tolerance = 1e-3)
  two <- list(bumps = list(crossprod(diff(diag(8))), diag(8)), g = list(diag(19)))
  expect_matches_bam(success ~ g + bumps + x1, family = binomial(), data = data, paraPen = two)

  penalised <- function(...) {
    d_bam(y ~ bumps, data = data, paraPen = list(bumps = list(diag(8) + 0.5, ...)))
  }
  expect_equal(penalised(rank = 0)$edf, penalised()$edf)
  expect_refusal(penalised(L = matrix(NA)), "`paraPen\\$bumps\\$L` must be a finite matrix")
  expect_refusal(d_bam(y ~ x1, data = data, paraPen = ridge), "names `levels`")
  for (penalty in list(diag(3), -diag(20), "a", upper.tri(diag(20)) + 0)) {
    expect_refusal(
      d_bam(y ~ levels, data = data, paraPen = list(levels = list(penalty))), "20 x 20"
    )
  }
})

test_that("drop.intercept matches bam, in predictions too", {
  both <- expect_matches_bam(y ~ f + x1 + s(x0), data = data, drop.intercept = TRUE)
  expect_equal(
    predict(both$fit, data[1:5, ]), predict(both$reference, data[1:5, ]), tolerance = 1e-5
  )
})

test_that("in.out is where the search starts", {
  fit <- d_bam(y ~ s(x0) + s(x2), data = data)
  restarted <- update(fit, in.out = list(sp = fit$sp, scale = fit$sig2))
  expect_same_fit(restarted, fit, 1e-5)
  expect_lt(restarted$outer.info$iter, fit$outer.info$iter)
  expect_refusal(update(fit, in.out = list(sp = c(1, 0))), "`in.out\\$sp` must be at least")
})

test_that("a model that is set up once refits to new responses, weights and parameters", {
  prefit <- d_bam(count ~ f + s(x0) + s(g, bs = "re"), poisson(), data, fit = FALSE)
  expect_output(print(prefit), "32 coefficients on 1200 rows")
  fit <- d_bam(G = prefit)
  expect_identical(coef(fit), coef(d_bam(count ~ f + s(x0) + s(g, bs = "re"), poisson(), data)))
  expect_equal(d_bam(G = prefit, sp = c(2, -1))$full.sp[[1]], 2)

  prefit[c("y", "w")] <- data[c("of_five", "w")]
  direct <- d_bam(of_five ~ f + s(x0) + s(g, bs = "re"), poisson(), data, weights = w)
  expect_identical(coef(d_bam(G = prefit)), coef(direct))
  prefit$y <- 1:3
  expect_refusal(d_bam(G = prefit), "`G\\$y` must be 1200 finite values")
  expect_refusal(d_bam(G = list()), "`G` must be the result of")
})

test_that("names that are not syntactic are only names", {
  plain <- d_bam(y ~ x1 + f + s(x0, by = f) + te(x2, x3), data = data)
  odd <- setNames(
    data[c("y", "x1", "f", "x0", "x2", "x3")], c("y 1", "{stop()}", "a-b", "c d", "2", "x3")
  )
  fit <- d_bam(`y 1` ~ `{stop()}` + `a-b` + s(`c d`, by = `a-b`) + te(`2`, x3), data = odd)
  expect_same_fit(fit, plain)
  expect_equal(predict(fit, odd[1:5, ]), predict(plain, data[1:5, ]))
  expect_equal(summary(fit)$s.table, summary(plain)$s.table, ignore_attr = TRUE)
})

test_that("coef is where the iteration starts", {
  fit <- d_bam(count ~ poly(x1, 2) + s(x0) + te(x2, x3), poisson(), data)
  restarted <- update(fit, coef = coef(fit), in.out = list(sp = fit$sp))
  expect_same_fit(restarted, fit, 1e-4)
  first_step <- suppressWarnings(update(restarted, control = list(maxit = 1)))
  expect_same_fit(first_step, fit, 1e-4)
  expect_refusal(update(fit, coef = 1:3), "`coef` must be .* length 36")
  expect_refusal(d_bam(count ~ x1, poisson("identity"), data, coef = c(-1, 0)), "`coef` gives")
})

test_that("several offsets add up", {
  fit <- d_bam(count ~ offset(log(exposure)) + s(x0) + offset(x1), poisson(), data)
  summed <- d_bam(count ~ offset(log(exposure) + x1) + s(x0), poisson(), data)
  expect_same_fit(fit, summed)
  expect_equal(predict(fit, data[1:5, ]), predict(summed, data[1:5, ]))
})

test_that("iterations are reported on request, and in interactive use", {
  lines <- capture_messages(d_bam(count ~ s(x0), poisson(), data, control = list(trace = TRUE)))
  expect_match(lines[2], "^iteration 2: deviance")
  script <- c(
    "options(cli.progress_show_after = 0, cli.dynamic = FALSE)",
    "gpublas::d_bam(dist ~ s(speed), poisson(), cars)"
  )
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  output <- function(flag) {
    system2(file.path(R.home("bin"), "R"), c("--no-save", flag), TRUE, TRUE, input = script)
  }
  skip_on_cran()
  expect_match(output("--interactive"), "Fitting, iteration", all = FALSE)
  expect_no_match(output("--no-echo"), "Fitting")
})

test_that("mgcv's looser forms of settings are accepted, and wrong ones are named", {
  fit <- function(...) coef(d_bam(y ~ s(x0), data = data, ...))
  expect_equal(fit(nthreads = NA, control = list(trace = 0, scalePenalty = 1)), fit())
  expect_refusal(fit(control = list(trace = "a")), "`control\\$trace`")
  expect_refusal(fit(control = list(scalePenalty = NA)), "`control\\$scalePenalty`")
  expect_refusal(d_gam(y ~ s(x0), data = data, start = 1), "`start` must")
})
