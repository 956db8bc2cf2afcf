#' Fit a generalized additive model to large data
#'
#' Takes the arguments of [mgcv::bam()] and gives its exact fit. The model matrix is never formed:
#' each row is held as a few cells and spline weights, and every step that grows with the number of
#' rows runs on the current [back end][d_backend]. Rows that do not fit in its memory, or under
#' [d_memory_limit()], are streamed from the host.
#'
#' @section What is supported:
#' * Families: all those of [glm()], and mgcv's `negbin()`, `Tweedie()`, `nb()`, `tw()`, `betar()`,
#'   `scat()`, `ocat()` and `ziP()`, run on the back end. Any other family object, or one that has
#'   been edited, works through its R functions, at R's speed.
#' * Terms: parametric terms, `s()`, `te()`, `ti()` and `t2()`, with `by`, `id`, `fx` and matrix
#'   covariates. The cubic bases of one covariate, `re`, `fs`, `sz` and `mrf` take a few numbers for
#'   each row. The back end evaluates thin plate splines. mgcv evaluates any other basis, which is
#'   held as dense columns.
#'
#' Families with several linear predictors, `cox.ph()`, smooths with an offset of their own and the
#' arguments marked below are an error of class `gpublas_error_unsupported`. So is a model of more
#' than 32,768 columns, or half that with `rho`, where a spline counts with its B-splines.
#'
#' [mgcv::bam.update()] does not take the result. Fit again to all the rows instead, with `in.out`
#' and `coef` from the earlier fit if the model has the same terms and levels.
#'
#' @section Differences from mgcv:
#' * `offset =` acts as `offset()` in the formula does, for every family, and the null deviance
#'   includes it, as in [glm()]. Several offsets add up.
#' * Rows of weight zero do not count as observations, and end an AR1 series. A series whose first
#'   row is dropped starts at its next one.
#' * `rho` applies to every family.
#' * A fit that stops at `maxit` has `converged = FALSE` and gives a warning.
#' * Of aliased unpenalised coefficients the later ones are zero, as in [lm()].
#' * A family object that is used for two fits is changed by neither.
#' * The scale of `nb()`, `betar()` and `scat()` counts as known, as in [mgcv::gam()], so their
#'   smooths have chi-squared tests.
#' * For `scat()` and `ziP()` too, a whole weight counts as that many copies of its row.
#' * Beyond `chunk.size` rows, the columns of a thin plate basis, and so its coefficients, may have
#'   other signs than mgcv's. The fitted functions are the same.
#' * Character columns are fitted as factors.
#'
#' @param formula A formula with a response; see [mgcv::formula.gam].
#' @param family A [family] object, a function that returns one, or its name.
#' @param data A data frame, list or environment. Other variables are looked up from `formula`.
#'   `d_bam()` also takes the result of [d_shards()].
#' @param weights,offset Numeric vectors, found like the variables: prior weights, and an offset
#'   that predictions for new data leave out.
#' @param subset A logical or index vector of the rows to use, found like the variables.
#' @param na.action A function that handles rows with `NA`, or its name.
#' @param method A string: `"fREML"`, `"REML"`, `"ML"` or `"GCV.Cp"`.
#' @param control A list of arguments for [mgcv::gam.control()]. `epsilon`, `maxit`,
#'   `scalePenalty` and `trace` are used. In interactive use a long fit shows its progress.
#' @param select `TRUE` to penalise each smooth's null space too, so that a term can vanish.
#' @param scale A number: the known scale if positive, and negative to estimate it. 0 means 1 for
#'   the binomial and Poisson, and otherwise estimated.
#' @param gamma A positive number. Values above 1 give smoother fits.
#' @param knots A list of knots, named by covariate.
#' @param sp A numeric vector with one smoothing parameter for each of the model's. Negative ones
#'   are estimated.
#' @param chunk.size A whole number: how many rows the bases are built from, drawn as `bam()` does.
#' @param nthreads A whole number of CPU threads; see [d_threads()].
#' @param drop.unused.levels `FALSE` to keep factor levels that no row has.
#' @param gc.level,use.chol,samfrac Ignored: they only tune mgcv's own implementation.
#' @param paraPen A list of penalties on parametric terms, named by term; see [mgcv::gam.models].
#' @param discrete `TRUE` to round the covariates of each basis in two or more dimensions, to a grid
#'   of 100 by 100 points, or 25 on each of more axes; or that number of points. A basis with no
#'   more distinct points than its grid, and every other term, stays exact.
#' @param drop.intercept `TRUE` to remove the intercept after factors have been coded.
#' @param in.out A list of starting values: `sp` for the estimated smoothing parameters, and
#'   `scale`.
#' @param fit `FALSE` to return the model set up but not fitted.
#' @param G The result of `fit = FALSE`, to fit without repeating the set-up. Its `y`, `w` and
#'   `offset` may be replaced by others for the same rows. The arguments that describe the model
#'   are then not used. Those of the estimation, such as `method`, `sp`, `rho` and `cluster`, are.
#' @param min.sp A numeric vector with a lower bound for each penalty's multiplier, which is added
#'   to its `sp`. As in `bam()`, `"fREML"` ignores it with a warning.
#' @param rho A number between -1 and 1: the correlation of the working residuals of adjacent rows.
#' @param AR.start A logical vector, found like the variables: `TRUE` where a series starts.
#' @param coef A numeric vector of coefficients to start from.
#' @param cluster A cluster of the parallel package, whose workers have gpublas installed. Each gets
#'   its share of the rows once, and holds them on its own back end. Those on one host take
#'   different GPUs and divide its cores.
#' @param nei Not supported: any value but the default is an error.
#' @param ... Must be empty.
#' @return A [mgcv::gamObject] of class `c("d_bam", "bam", "gam", "glm", "lm")`, on which mgcv's
#'   `summary()`, `plot()`, `predict()`, `anova()` and `AIC()` work. It holds only R data. Its field
#'   `backend` says where the fit ran.
#' @examples
#' january <- nyc_flights[nyc_flights$day <= 31, ]
#' fit <- d_bam(
#'   arr_delay > 15 ~ origin + s(minute, bs = "cr") + s(carrier, bs = "re"),
#'   family = binomial(), data = january
#' )
#' summary(fit)
#' plot(fit, select = 1)
#' @export
# nolint start: object_name_linter.
d_bam <- function(formula, family = stats::gaussian(), data = list(), weights = NULL, subset = NULL,
                  na.action = stats::na.omit, offset = NULL, method = "fREML", control = list(),
                  select = FALSE, scale = 0, gamma = 1, knots = NULL, sp = NULL, min.sp = NULL,
                  paraPen = NULL, chunk.size = 10000, rho = 0, AR.start = NULL, discrete = FALSE,
                  cluster = NULL, nthreads = d_threads(), gc.level = 0, use.chol = FALSE,
                  samfrac = 1, coef = NULL, drop.unused.levels = TRUE, G = NULL, fit = TRUE,
                  drop.intercept = NULL, in.out = NULL, nei = NULL, ...) {
  # nolint end
  call <- match.call()
  refuse_unsupported(call, environment(), "bam", "nei")
  settings <- c(shared_settings(environment()), list(
    estimator = "bam", method = check_method(method, names(criteria)), rho = check_rho(rho),
    chunk_size = check_count(chunk.size, min = 1), grid = check_discrete(discrete), coef = coef,
    cluster = if (!is.null(cluster)) check_cluster(cluster)
  ))
  if (method == "fREML" && !is.null(min.sp %||% if (is.list(G)) G$min.sp)) {
    warn("As in `bam()`, fREML ignores `min.sp`. Use `method = \"REML\"` to apply it.")
  }
  per_row <- list(
    subset = substitute(subset), weights = substitute(weights), offset = substitute(offset),
    AR.start = substitute(AR.start)
  )
  caller <- parent.frame()
  run_model(environment(), settings, per_row, call, caller)
}
