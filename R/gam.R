#' Fit a generalized additive model with the estimators of `gam()`
#'
#' Takes the arguments of [mgcv::gam()] and gives its fit, on the engine of [d_bam()]. The bases and
#' constraints come from all rows. The smoothing parameters, and any of the family's own, minimise a
#' criterion of the model itself, with the coefficients converged for each trial. That takes several
#' times as many passes over the rows as [d_bam()] does.
#'
#' The families, terms, limits and differences from mgcv are those of [d_bam()]. Beyond 10,000 rows,
#' the bases `tp`, `ts`, `cr`, `cs`, `cc`, `ps`, `cp`, `bs` and `re`, and their products by `te()`
#' and `ti()`, are built without a dense matrix. mgcv builds any other smooth, and any that has an
#' `id`, on all rows, which takes the memory of that smooth's columns.
#'
#' @inheritParams d_bam
#' @param method A string: `"GCV.Cp"`, `"REML"` or `"ML"`. mgcv's extended families take `"REML"`
#'   in place of `"GCV.Cp"`.
#' @param optimizer A character vector, which only names the result's field. The search is always by
#'   Newton's method.
#' @param control A list of arguments for [mgcv::gam.control()]. `maxit`, `scalePenalty`,
#'   `scale.est` and `trace` are used.
#' @param scale A number: the known scale if positive, and negative to estimate it. 0 means 1 for
#'   the binomial and Poisson, and otherwise estimated. Under REML and ML, theirs is always 1.
#' @param H A symmetric positive semidefinite matrix: a fixed penalty on all the coefficients. Each
#'   trial then takes a factorisation on the host.
#' @param G The result of `d_gam(fit = FALSE)`, used as in [d_bam()].
#' @param start A numeric vector of coefficients to start from.
#' @param nei,discrete Not supported: any value but the default is an error.
#' @return A [mgcv::gamObject] of class `c("d_gam", "gam", "glm", "lm")` that holds only R data. Its
#'   field `backend` says where the fit ran.
#' @references Wood, S. N. (2011) Fast stable restricted maximum likelihood and marginal likelihood
#'   estimation of semiparametric generalized linear models. *JRSS B* 73, 3-36.
#'
#'   Wood, S. N., Pya, N. and Saefken, B. (2016) Smoothing parameter and model selection for general
#'   smooth models. *JASA* 111, 1548-1563.
#' @examples
#' fit <- d_gam(
#'   arr_delay > 15 ~ s(minute) + s(carrier, bs = "re"),
#'   family = binomial(), data = nyc_flights[1:3000, ], method = "REML"
#' )
#' summary(fit)
#' @export
# nolint start: object_name_linter.
d_gam <- function(formula, family = stats::gaussian(), data = list(), weights = NULL, subset = NULL,
                  na.action = getOption("na.action"), offset = NULL, method = "GCV.Cp",
                  optimizer = c("outer", "newton"), control = list(), scale = 0, select = FALSE,
                  knots = NULL, sp = NULL, min.sp = NULL, H = NULL, gamma = 1, fit = TRUE,
                  paraPen = NULL, G = NULL, in.out = NULL, drop.unused.levels = TRUE,
                  drop.intercept = NULL, nei = NULL, discrete = FALSE, ..., start = NULL,
                  nthreads = d_threads()) {
  # nolint end
  call <- match.call()
  refuse_unsupported(call, environment(), "gam", c("nei", "discrete"))
  if (!is.character(optimizer)) {
    abort_expecting("optimizer", "a character vector", optimizer)
  }
  settings <- c(shared_settings(environment()), list(
    estimator = "gam", method = check_method(method, c("GCV.Cp", "REML", "ML")), rho = 0,
    chunk_size = 10000, coef = start, optimizer = optimizer, fixed_penalty = H
  ))
  per_row <- list(
    subset = substitute(subset), weights = substitute(weights), offset = substitute(offset)
  )
  caller <- parent.frame()
  run_model(environment(), settings, per_row, call, caller)
}

# gam() overrides the method and the scale for some families.
with_gam_rules <- function(settings, family) {
  if (is_extended(family) && settings$method == "GCV.Cp") {
    settings$method <- "REML"
  }
  counts <- family$family %in% c("binomial", "poisson") && settings$method != "GCV.Cp"
  if (counts || (!is_extended(family) && startsWith(family$family, "Negative Binomial"))) {
    settings$scale <- 1
  }
  settings
}

# `H` acts on all the coefficients, so all the penalties become one block, with `H` last.
with_fixed_penalty <- function(model, fixed) {
  rank <- penalty_rank(fixed, as.integer(model$count), "`H`")
  matrices <- unlist(recursive = FALSE, lapply(model$penalties, function(penalty) {
    lapply(penalty$matrices, function(x) {
      own <- penalty$first - 1 + seq_len(nrow(x))
      `[<-`(matrix(0, model$count, model$count), own, own, x)
    })
  }))
  model$penalties <- list(list(
    first = 1, matrices = c(matrices, list(unname(fixed) + 0)), indicators = FALSE,
    ranks = c(unlist(lapply(model$penalties, `[[`, "ranks")), rank)
  ))
  added <- list(offsets = 0, floors = 0, active = TRUE)
  model$parameters[names(added)] <- Map(c, model$parameters[names(added)], added)
  model$parameters$links <- rbind(
    model$parameters$links, matrix(0, 1, ncol(model$parameters$links))
  )
  model$parametric$orthogonaliser <- NULL
  model
}

#' @rdname predict.d_bam
#' @export
predict.d_gam <- function(object, ...) predict.d_bam(object, ...)

#' @rdname summary.d_bam
#' @export
summary.d_gam <- function(object, ...) summary.d_bam(object, ...)
