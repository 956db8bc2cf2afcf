# The benchmark models, each as the formula, family and data of a call to bam().

peaks <- function(x) 2e5 * x^11 * (1 - x)^6 + 1e4 * x^3 * (1 - x)^10

uniform_covariates <- function(n) {
  as.data.frame(sapply(paste0("x", 0:3), function(name) stats::runif(n), simplify = FALSE))
}

gam_models <- list(
  # Real data: 327,346 complete rows and 258 coefficients, or a sample of them if `n` is not 0.
  flights = function(n) {
    data <- gpublas::nyc_flights
    if (n > 0) data <- data[sample(which(!is.na(data$arr_delay)), n), ]
    list(
      formula = arr_delay > 15 ~ origin + s(minute, by = origin, bs = "cr") +
        s(day, bs = "cr", k = 100) + s(distance, bs = "cr") + s(carrier, bs = "re") +
        s(dest, bs = "re"),
      family = stats::binomial(), data = data
    )
  },
  # The same with an effect for each aircraft: about 4,300 coefficients.
  aircraft = function(n) {
    model <- gam_models$flights(n)
    model$formula <- stats::update(model$formula, ~ . + s(tailnum, bs = "re"))
    model
  },
  # 77 coefficients of default thin plate splines.
  additive = function(n) {
    data <- uniform_covariates(n)
    data$y <- stats::rnorm(n, 2 * sin(pi * data$x0) + exp(2 * data$x1) + peaks(data$x2), 2)
    formula <- stats::reformulate(sprintf("s(x%d, k = 20)", 0:3), "y")
    list(formula = formula, family = stats::gaussian(), data = data)
  },
  # 518 coefficients: a map that changes in time, a season, exposures and an estimated dispersion.
  spacetime = function(n) {
    data <- uniform_covariates(n)
    data$e <- stats::runif(n, 0.5, 2)
    eta <- sin(6 * data$x0) * cos(5 * data$x1) * data$x2 + 0.3 * sin(2 * pi * data$x3)
    data$y <- stats::rnbinom(n, 3, mu = data$e * exp(eta))
    list(
      formula = y ~ offset(log(e)) + te(x0, x1, x2, d = c(2, 1), k = c(50, 10)) +
        s(x3, bs = "cc", k = 20),
      family = mgcv::nb(), data = data
    )
  },
  # 30 smooths and 271 coefficients.
  smooths = function(n) {
    data <- as.data.frame(matrix(stats::runif(30 * n), n))
    data$y <- stats::rpois(n, exp(rowSums(sin(3 * data[1:15])) / 10))
    formula <- stats::reformulate(sprintf("s(V%d, bs = 'cr')", 1:30), "y")
    list(formula = formula, family = stats::poisson(), data = data)
  },
  # 10,010 coefficients, nearly all of them random intercepts.
  wide = function(n) {
    data <- data.frame(x = stats::runif(n), id = factor(sample(rep_len(1:10000, n))))
    data$y <- stats::rnorm(n, peaks(data$x) + stats::rnorm(10000)[data$id])
    list(formula = y ~ s(x, bs = "cr") + s(id, bs = "re"), family = stats::gaussian(), data = data)
  },
  # 1,012 coefficients: a surface, a curve for each of 8 groups, and 700 random intercepts.
  panel = function(n) {
    data <- uniform_covariates(n)
    data$g <- factor(sample(8, n, TRUE))
    data$id <- factor(sample(700, n, TRUE))
    intercepts <- stats::rnorm(700, -1, 0.4)
    curves <- peaks(data$x2) * as.integer(data$g) / 40
    eta <- sin(5 * data$x0 * data$x1) + curves + intercepts[data$id]
    data$y <- stats::rbinom(n, 1, stats::plogis(eta))
    list(
      formula = y ~ g + te(x0, x1, k = 12) + s(x2, by = g, k = 20, bs = "cr") + s(x3, bs = "cr") +
        s(id, bs = "re"),
      family = stats::binomial(), data = data
    )
  }
)

gam_model <- function(name, n) withr::with_seed(1, gam_models[[name]](n))

one_thread_workers <- function(count) {
  withr::with_envvar(
    c(OMP_NUM_THREADS = 1, OPENBLAS_NUM_THREADS = 1), parallel::makePSOCKcluster(count)
  )
}

# A function that runs one job on a model and returns a number to compare. `fitters` are those of
# gpublas or of mgcv. For a cluster, `threads` counts workers, which last as long as the function.
gam_job <- function(job, model, fitters, threads) {
  bam <- function(discrete) {
    fitters$bam(model$formula, model$family, model$data, discrete = discrete, nthreads = threads)
  }
  fit <- if (job == "predict") bam(TRUE)
  workers <- if (job == "cluster") one_thread_workers(threads)
  switch(job,
    discrete = function() bam(TRUE)$deviance,
    cluster = function() {
      fitters$bam(model$formula, model$family, model$data, cluster = workers)$deviance
    },
    exact = function() bam(FALSE)$deviance,
    predict = function() {
      sum(stats::predict(fit, model$data, se.fit = TRUE, n.threads = threads)$se.fit)
    },
    gam = function() {
      control <- list(nthreads = threads)
      fitters$gam(
        model$formula, model$family, model$data, method = "REML", control = control
      )$deviance
    }
  )
}

# The median time of up to 3 calls, stopping after 15 seconds, and the last call's value.
time_gam_job <- function(run) {
  seconds <- numeric()
  while (length(seconds) < 3 && sum(seconds) < 15) {
    seconds <- c(seconds, system.time(value <- run())[["elapsed"]])
  }
  list(seconds = stats::median(seconds), value = value)
}
