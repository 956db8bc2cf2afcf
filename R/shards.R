#' Rows that start on a cluster's workers
#'
#' As the `data` of [d_bam()], this has each worker load its own parts of the rows, so that the R
#' that calls `d_bam()` never holds them. Each fit loads them afresh, and the workers release them
#' when it ends.
#'
#' The fit is that of all the parts' rows, in order. The family must be one that [d_bam()] runs on
#' the back end, `na.action` must be one of R's own, and `fit = FALSE` is not supported.
#'
#' @section Variables:
#' * A variable of the model must depend on its own row alone. So must `subset` and `AR.start`,
#'   which are logical. `poly()`, `scale()`, `ns()` and their like are allowed, and take their
#'   constants from 2,000 evenly spaced rows.
#' * A factor may have other levels in each part, and may be character in some. It takes the levels
#'   of a part that has them all. Otherwise they are sorted, as by [factor()], if each part's are,
#'   or else come in order of appearance.
#' * Other names in the formula are looked up here and sent, and a function takes its environment
#'   along. Send any global objects that it needs with [parallel::clusterExport()].
#' * The bases always come from `chunk.size` rows, and so do the starting parameters of `ocat()` and
#'   `scat()`, whose fits then match those of a data frame only as closely as they converge.
#'
#' @section What the fit holds:
#' Its class is `c("d_bam_shards", "d_bam", ...)`. Coefficients, covariances, deviances, `AIC()`,
#' `nobs()`, `summary()` and `anova()` are those of all the rows. The model frame, `var.summary` and
#' the per-row fields, such as `y`, `fitted.values` and `residuals`, are those of the `chunk.size`
#' rows that the bases were built from. So are `fitted()`, `residuals()`, the rugs of `plot()`,
#' `predict()` without `newdata`, and the counts in a direct call of [mgcv::summary.gam()].
#' `vcov(sandwich = TRUE)` is an error. The field `shards` has the `count` of all rows in use, and
#' the numbers of the `sampled` ones among them.
#'
#' @param cl A cluster of the parallel package, whose workers have gpublas installed.
#' @param loader A function of one part that returns its rows as a data frame. It runs on the
#'   workers, which do not see this R's global variables.
#' @param parts A vector or list, such as of file names. Each worker takes a run of them, of equal
#'   number, so they should be of like size.
#' @return An object of class `d_shards`.
#' @examples
#' cl <- parallel::makeCluster(2)
#' one_airport <- function(name) subset(gpublas::nyc_flights, origin == name & day <= 31)
#' shards <- d_shards(cl, one_airport, c("EWR", "JFK", "LGA"))
#' fit <- d_bam(arr_delay ~ origin + s(minute, bs = "cr"), data = shards)
#' parallel::stopCluster(cl)
#' summary(fit)
#' @export
d_shards <- function(cl, loader, parts) {
  check_cluster(cl)
  if (!is.function(loader)) {
    abort_expecting("loader", "a function", loader)
  }
  if (!(is.atomic(parts) || is.list(parts)) || is.data.frame(parts) || length(parts) == 0) {
    abort_expecting("parts", "a vector or list of at least one part", parts)
  }
  structure(list(cluster = cl, loader = loader, parts = as.list(parts)), class = "d_shards")
}

#' @export
print.d_shards <- function(x, ...) {
  writeLines(format_message(
    environment(), "Rows in {length(x$parts)} part{?s}, for {length(x$cluster)} worker{?s} to load"
  ))
  invisible(x)
}
