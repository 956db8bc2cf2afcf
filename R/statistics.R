#' @name device-summaries
#' @aliases sweep,d_array-method cov,d_array,ANY-method cov,ANY,d_array-method
#'   cov,d_array,d_array-method var,d_array,ANY-method var,ANY,d_array-method
#'   var,d_array,d_array-method cor,d_array,ANY-method cor,ANY,d_array-method
#'   cor,d_array,d_array-method
#' @importFrom stats cor cov var
#' @exportMethod sweep cov var cor
NULL

# nolint start: object_name_linter.
setMethod("sweep", "d_array", function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  margin <- if (is.character(MARGIN)) match(MARGIN, names(x@labels)) else MARGIN
  .Call(C_sweep, operator_name(FUN), x, margin, STATS) %||%
    base::sweep(x, MARGIN, on_host(STATS), match.fun(FUN), check.margin, ...)
})
# nolint end

#' @export
scale.d_array <- function(x, center = TRUE, scale = TRUE) .Call(C_standardise, x, center, scale)

association <- function(x, y, use, method, correlate) {
  if (is.null(y) && is.null(dim(x))) {
    abort("argument", "`y` must be given if `x` is a vector.")
  }
  refuse_option(!identical(pmatch(method[1], "pearson"), 1L), "A method other than Pearson's")
  uses <- c("everything", "all.obs", "complete.obs", "na.or.complete")
  use <- uses[pmatch(use, uses)]
  refuse_option(!isFALSE(is.na(use)), "That value of `use`")
  operands <- together(c(list(x), if (!is.null(y)) list(y)))
  if (matrix_shape(operands[[1]], "x")[1] != matrix_shape(operands[[length(operands)]], "y")[1]) {
    abort("argument", "`x` and `y` must have the same number of rows.")
  }
  if (use != "everything" && any(vapply(operands, anyNA, TRUE))) {
    operands <- complete_rows(operands, use)
  }
  .Call(C_association, operands, correlate)
}

complete_rows <- function(operands, use) {
  complete <- Reduce(`+`, lapply(operands, function(x) rowSums(as_column(is.na(x))))) == 0
  if (use == "all.obs" || (use == "complete.obs" && !any(complete))) {
    abort("argument", "`x` or `y` has missing values that `use = \"{use}\"` does not allow.")
  }
  lapply(operands, function(x) {
    if (is.matrix(x)) x[complete, , drop = FALSE] else x[complete, drop = FALSE]
  })
}

set_binary_method("cov", function(x, y = NULL, use = "everything",
                                  method = c("pearson", "kendall", "spearman")) {
  association(x, y, use, method, FALSE)
})

set_binary_method("cor", function(x, y = NULL, use = "everything",
                                  method = c("pearson", "kendall", "spearman")) {
  association(x, y, use, method, TRUE)
})

set_binary_method("var", function(x, y = NULL, na.rm = FALSE, use) { # nolint: object_name_linter.
  if (missing(use)) {
    use <- if (check_flag(na.rm)) "na.or.complete" else "everything"
  }
  association(x, y %||% if (is.null(dim(x))) x, use, "pearson", FALSE)
})
