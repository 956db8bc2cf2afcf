#' Summarise a fitted GAM
#'
#' Gives what [mgcv::summary.gam()] gives. The tests of random effects and other fully penalised
#' terms (Wood, 2013), which take mgcv minutes in a wide model, run on the current
#' [back end][d_backend].
#'
#' @param object A fit from [d_bam()] or [d_gam()].
#' @param dispersion,freq,re.test,... As in [mgcv::summary.gam()].
#' @return An object of class `summary.gam`.
#' @references Wood, S. N. (2013) A simple test for random effects in regression models.
#'   *Biometrika* 100, 1005-1010.
#' @examples
#' summary(d_bam(arr_delay ~ s(dest, bs = "re"), data = nyc_flights[1:5000, ]))
#' @export
summary.d_bam <- function(object, dispersion = NULL, freq = FALSE,
                          re.test = TRUE, ...) { # nolint: object_name_linter.
  tested <- vapply(object$smooth, is_fully_penalised, TRUE)
  ours <- check_flag(re.test) && any(tested) && is.null(dispersion) && suits_own_tests(object)
  result <- mgcv::summary.gam(object, dispersion, freq, re.test && !ours, ...)
  if (ours) with_penalised_tests(result, object, tested) else result
}

is_fully_penalised <- function(smooth) {
  fixed <- if (inherits(smooth, "tensor.smooth")) all(smooth$fx) else smooth$fixed
  !fixed && smooth$null.space.dim == 0
}

is_random <- function(smooth) isTRUE(smooth$random)

# Every penalty belongs to a smooth, and those of the random effects are diagonal.
suits_own_tests <- function(object) {
  penalties <- sum(lengths(lapply(object$smooth, `[[`, "S")))
  plain <- vapply(Filter(is_random, object$smooth), function(x) is.null(x$xt), TRUE)
  all(plain) && penalties == length(object$full.sp %||% object$sp)
}

with_penalised_tests <- function(summary, object, tested) {
  local_backend_for(length(object$coefficients))
  root <- d_setMatrix(object$R)
  table <- matrix(0, length(tested), 4, dimnames = list(NULL, colnames(summary$s.table)))
  rownames(table) <- vapply(object$smooth, `[[`, "", "label")
  table[!tested, ] <- summary$s.table
  statistics <- replace(numeric(length(tested)), !tested, summary$chi.sq)
  for (k in which(tested)) {
    test <- penalised_test(object, k, root)
    statistics[k] <- test$statistic
    edf <- sum(object$edf[coefficients_of(object$smooth[[k]])])
    table[k, ] <- c(
      edf, test$rank, test$statistic / if (object$scale.estimated) test$rank else 1, test$p
    )
  }
  summary$s.table <- table
  summary$edf <- as.array(unname(table[, 1]))
  summary$s.pv <- as.array(unname(table[, 4]))
  summary$chi.sq <- as.array(stats::setNames(statistics, rownames(table)))
  summary
}

smoothing_parameters_of <- function(smooth, object) {
  (object$full.sp %||% object$sp)[smooth$first.sp + seq_along(smooth$S) - 1]
}

# The statistic is b' T b, where T is the precision of the term's coefficients b when the other
# random effects count as errors. Its null distribution is a sum of chi-squares, weighted by the
# eigenvalues of T times the covariance of b.
penalised_test <- function(object, number, root) {
  own <- coefficients_of(object$smooth[[number]])
  others <- Filter(is_random, object$smooth[-number])
  random <- as.integer(unlist(lapply(others, coefficients_of)))
  precisions <- as.double(unlist(lapply(others, function(smooth) {
    Reduce(
      `+`, Map(`*`, lapply(smooth$S, diag), smoothing_parameters_of(smooth, object)),
      0 * coefficients_of(smooth)
    )
  })))
  fixed <- setdiff(seq_along(object$coefficients), c(own, random))
  penalised <- precisions > max(precisions, 0) * .Machine$double.eps^0.8
  random <- random[penalised]
  precisions <- precisions[penalised]

  factor <- trailing_factor(object, root, c(fixed, own), length(own), random, precisions)
  covariance <- d_setMatrix(object$Ve[own, own])
  d_syrk(
    sqrt(precisions / object$sig2) * object$Vp[random, own, drop = FALSE], covariance, beta = 1,
    trans = "T", uplo = "L"
  )
  whitened <- d_trmm(
    factor, d_symm(covariance, factor, side = "R", uplo = "L"), side = "R", transa = "T"
  )
  weights <- pmax(as.double(eigen(whitened, TRUE, only.values = TRUE)$values), 0) / object$sig2
  statistic <- sum((factor %*% object$coefficients[own])^2) / object$sig2
  freedom <- max(1, round(object$df.residual))
  p <- if (object$scale.estimated) {
    mgcv::psum.chisq(0, c(weights, -statistic / freedom), df = c(rep(1, length(weights)), freedom))
  } else {
    mgcv::psum.chisq(statistic, weights)
  }
  # Ve is a difference, whose rounding errors are on the scale of Vp.
  noise <- 100 * .Machine$double.eps * max(colSums(factor^2)) * max(
    diag(object$Vp)[own]
  ) / object$sig2
  rank <- sum(weights > max(max(weights) * .Machine$double.eps^0.8, noise))
  list(statistic = statistic, p = p, rank = max(rank, 1))
}

# The last `size` rows and columns of the Cholesky factor of A + A_r A_r' / precisions + S, over the
# coefficients in `order`. A is X'WX, and A_r its columns for the `random` coefficients.
trailing_factor <- function(object, root, order, size, random, precisions) {
  columns <- root[, order, drop = FALSE]
  total <- crossprod(columns)
  d_syrk(
    crossprod(root[, random, drop = FALSE], columns) / sqrt(precisions), total, beta = 1,
    trans = "T"
  )
  for (smooth in Filter(function(smooth) smooth$first.para %in% order, object$smooth)) {
    places <- match(coefficients_of(smooth), order)
    Map(smooth$S, smoothing_parameters_of(smooth, object), f = function(penalty, lambda) {
      d_axpy(penalty, d_view(total, places, places), lambda)
    })
  }
  # Aliased terms leave the matrix singular by a rounding error, so the diagonal gets as much.
  diag(total) <- d_pmax(diag(total) * (1 + 4 * length(order) * .Machine$double.eps), 1e-300)
  last <- length(order) - size + seq_len(size)
  chol(total)[last, last, drop = FALSE]
}
