# A fit of shards, which holds per-row fields only for a sample of the rows.

# `spread` is as in describe_part().
as_fit_of_shards <- function(fit, shards, spread) {
  squares <- spread[2, ] - spread[1, ]^2 / shards$count
  fit$shards <- list(
    count = shards$count, sampled = shards$numbers, unexplained = squares[1] / squares[2],
    namespace = topenv() # so that a fit that is read from a file finds the methods below
  )
  structure(fit, class = c("d_bam_shards", class(fit)))
}

# mgcv counts a fit's rows by the lengths of two fields. R does not store a sequence.
with_all_counted <- function(fit) {
  if (inherits(fit, "d_bam_shards")) {
    fit$y <- fit$residuals <- seq_len(fit$shards$count)
    fit["prior.weights"] <- list(NULL)
    fit$family$no.r.sq <- TRUE
    class(fit) <- class(fit)[-1]
  }
  fit
}

#' @export
summary.d_bam_shards <- function(object, ...) {
  result <- summary(with_all_counted(object), ...)
  result$n <- object$shards$count
  result$family <- object$family
  if (is.null(object$family$no.r.sq)) {
    result$r.sq <- 1 - object$shards$unexplained * (result$n - 1) / result$residual.df
  }
  result
}

#' @importFrom stats anova extractAIC nobs vcov
#' @export
anova.d_bam <- function(object, ...) {
  arguments <- list(object, ...)
  count <- function(class) sum(vapply(arguments, inherits, TRUE, class))
  if (count("glm") < 2 || count("d_bam_shards") == 0) {
    return(NextMethod())
  }
  do.call(mgcv::anova.gam, lapply(arguments, with_all_counted))
}

#' @export
nobs.d_bam_shards <- function(object, ...) object$df.null

#' @export
extractAIC.d_bam_shards <- function(fit, ...) extractAIC(with_all_counted(fit), ...)

#' @export
vcov.d_bam_shards <- function(object, sandwich = FALSE, ...) {
  if (check_flag(sandwich)) {
    abort("unsupported", "`sandwich = TRUE` needs all the residuals, which a fit of shards lacks.")
  }
  NextMethod()
}
