# mgcv takes a second to load, so gpublas loads it only at need. Until then its methods are not
# registered, and a fit that was read from a file would fall through to those for glm.

#' @importFrom stats anova formula logLik model.matrix predict residuals vcov
#' @rawNamespace S3method(formula, d_bam, with_mgcv_for_x)
#' @rawNamespace S3method(plot, d_bam, with_mgcv_for_x)
#' @rawNamespace S3method(print, d_bam, with_mgcv_for_x)
with_mgcv_for_x <- function(x, ...) {
  loadNamespace("mgcv")
  NextMethod()
}

#' @rawNamespace S3method(anova, d_bam, with_mgcv)
#' @rawNamespace S3method(logLik, d_bam, with_mgcv)
#' @rawNamespace S3method(model.matrix, d_bam, with_mgcv)
#' @rawNamespace S3method(predict, d_bam, with_mgcv)
#' @rawNamespace S3method(residuals, d_bam, with_mgcv)
#' @rawNamespace S3method(summary, d_bam, with_mgcv)
#' @rawNamespace S3method(vcov, d_bam, with_mgcv)
with_mgcv <- function(object, ...) {
  loadNamespace("mgcv")
  NextMethod()
}
