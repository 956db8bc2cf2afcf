# The benchmark models, each as the formula, family and data of a call to bam().

peaks <- function(x) 2e5 * x^11 * (1 - x)^6 + 1e4 * x^3 * (1 - x)^10

uniform_covariates <- function(n) {
  as.data.frame(sapply(paste0("x", 0:3), function(name) stats::runif(n), simplify = FALSE))
}

gam_models <- list(
  # Real data: 327,346 complete rows and 258 coefficients.
  flights = function(n) {
    list(
      formula = arr_delay > 15 ~ origin + s(minute, by = origin, bs = "cr") +
        s(day, bs = "cr", k = 100) + s(distance, bs = "cr") + s(carrier, bs = "re") +
        s(dest, bs = "re"),
      family = stats::binomial(), data = gpublas::nyc_flights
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
