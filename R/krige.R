#' Kriging, likelihood and conditional draws
#'
#' The observations are a trend, plus a Gaussian process, plus any measurement error. A known `mean`
#' gives simple kriging. An estimated one gives ordinary kriging, or universal kriging with `x`; its
#' uncertainty is then part of the variances and draws, and the likelihood is at its maximum.
#'
#' `d_krige()` works through the prediction sites in blocks. A draw needs their joint covariance.
#' Prediction sites may coincide with each other or with observed sites. Observed sites may coincide
#' if the covariance has an `error`. A covariance that is not positive definite is an error of class
#' `gpublas_error_numeric`; nothing is ever added to it.
#'
#' Draws take their normal numbers from R's generator, so they follow [set.seed()].
#'
#' @param gp A result of [d_gp()].
#' @param y A numeric vector with a value for each observed site, or a matrix or data frame with a
#'   column for each response; in R or on the device. None may be missing.
#' @param covariance A result of [d_covariance()].
#' @param mean `"estimate"`, or the known coefficients of the trend: without `x`, the mean. Several
#'   responses share them, unless there is a set for each.
#' @param x,newx `NULL`, or numeric trend columns for the observed and the prediction sites. An
#'   intercept is put first, unless the columns of `x` can make one.
#' @param nsim A whole number of draws.
#' @return `d_krige()` returns a data frame with the `mean` and `variance` at each prediction site.
#'   For several responses, `mean` is a matrix. `d_gp_loglik()` returns a number for each response.
#'   `d_gp_simulate()` returns a device matrix with a column for each draw, or for several responses
#'   an array with such a matrix for each.
#' @examples
#' gp <- d_gp(c(0, 1, 2.5, 4), seq(0, 4, 0.5))
#' y <- c(1, 2, 4, 3)
#' covariance <- d_covariance("matern", range = 1.5, shape = 2)
#' d_krige(gp, y, covariance)
#' d_gp_loglik(gp, y, covariance, mean = 2)
#' d_gp_simulate(gp, y, covariance, mean = "estimate", nsim = 3)
#' @export
d_krige <- function(gp, y, covariance, mean = "estimate", x = NULL, newx = NULL) {
  data <- process_data(check_gp(gp), y, mean, x, newx, TRUE)
  result <- .Call(C_gp_krige, gp@state, covariance_on(gp, covariance), data)
  count <- length(result$variance)
  if (ncol(data$y) > 1) {
    result$mean <- matrix(result$mean, count, ncol(data$y), dimnames = list(NULL, colnames(data$y)))
  }
  structure(result, class = "data.frame", row.names = .set_row_names(count))
}

#' @rdname d_krige
#' @export
d_gp_loglik <- function(gp, y, covariance, mean, x = NULL) {
  data <- process_data(check_gp(gp), y, mean, x, NULL, FALSE)
  values <- .Call(C_gp_loglik, gp@state, covariance_on(gp, covariance), data)
  stats::setNames(values, if (length(values) > 1) colnames(data$y))
}

#' @rdname d_krige
#' @export
d_gp_simulate <- function(gp, y, covariance, mean, nsim = 1, x = NULL, newx = NULL) {
  data <- process_data(check_gp(gp), y, mean, x, newx, TRUE)
  if (identical(names(gp@parts), c("observed", "cross"))) {
    abort("argument", "A draw needs the distances among the prediction sites from `d_gp()`.")
  }
  covariance <- covariance_on(gp, covariance)
  responses <- ncol(data$y)
  count <- check_count(nsim, max = .Machine$integer.max %/% responses) * responses
  normals <- function(rows) matrix(stats::rnorm(rows * count), rows, count)
  draws <- .Call(C_gp_simulate, gp@state, covariance, data, function() {
    list(normals(nrow(data$newx)), if (is.null(data$coefficients)) normals(ncol(data$x)))
  })
  if (responses == 1) {
    return(draws)
  }
  shaped(draws, c(nrow(draws), nsim, responses), list(NULL, NULL, colnames(data$y)))
}

covariance_on <- function(gp, covariance) coded_covariance(covariance, ncol(gp@parts$coords))

# A host matrix of doubles, with a row for each site.
site_values <- function(x, count, name, sites = "observed") {
  x <- as_plain_data(list(on_host(x)), name)
  if (length(dim(x)) > 2 || NROW(x) != count || NCOL(x) == 0) {
    abort_expecting(name, sprintf("a value or row for each of %d %s sites", count, sites), x)
  }
  check_all_finite(matrix(as.double(x), count, NCOL(x), dimnames = list(NULL, colnames(x))), name)
}

# What the core's gp::Data holds.
process_data <- function(gp, y, mean, x, newx, predicts) {
  if (missing(mean)) {
    abort("argument", "`mean` must be given, as numbers or \"estimate\".")
  }
  counts <- c(nrow(gp@parts[[1]]), if (predicts) nrow(gp@parts[[2]]) else 0)
  if (predicts && counts[2] == 0) {
    abort("argument", "`gp` has no prediction sites.")
  }
  y <- site_values(y, counts[1], "y")
  if (predicts && is.null(x) != is.null(newx)) {
    abort("argument", "`x` and `newx` must be given together.")
  }
  trend <- if (is.null(x)) lapply(counts, constant_column) else trend_columns(x, newx, counts)
  data <- list(y = y, x = trend[[1]], newx = trend[[2]], coefficients = NULL)
  if (!identical(mean, "estimate")) {
    data$coefficients <- known_coefficients(mean, ncol(data$x), ncol(y))
  } else if (!is.null(x)) {
    data[c("x", "newx")] <- orthonormal_trend(data$x, data$newx)
  }
  data
}

constant_column <- function(count) matrix(rep(1, count))

trend_columns <- function(x, newx, counts) {
  x <- site_values(x, counts[1], "x")
  newx <- site_values(newx %||% x[0, , drop = FALSE], counts[2], "newx", "prediction")
  both <- list(x, matching_sites(newx, x, c("newx", "x")))
  has_intercept <- max(abs(qr.resid(qr(x, tol = 1e-12), rep(1, counts[1])))) < 1e-12
  if (has_intercept) both else lapply(both, function(x) cbind(constant_column(nrow(x)), x))
}

known_coefficients <- function(mean, terms, responses) {
  fits <- is.numeric(mean) && length(mean) %in% c(terms, terms * responses)
  if (!fits || !all(is.finite(mean))) {
    expected <- if (terms == 1) "a number" else paste("the trend's", terms, "coefficients")
    abort_expecting("mean", paste("\"estimate\" or", expected), mean)
  }
  matrix(as.double(mean), terms, responses)
}

# The same trend in columns whose normal equations are well conditioned.
orthonormal_trend <- function(x, newx) {
  parts <- qr(x, tol = 1e-11)
  if (parts$rank < ncol(x)) {
    abort("argument", "The trend has {ncol(x)} columns, but its rank is only {parts$rank}.")
  }
  lapply(list(x, newx), function(x) t(backsolve(qr.R(parts), t(x), transpose = TRUE)))
}
