#' @name device-summaries
#' @aliases sweep,d_array-method cov,d_array,ANY-method cov,ANY,d_array-method
#'   cov,d_array,d_array-method var,d_array,ANY-method var,ANY,d_array-method
#'   var,d_array,d_array-method cor,d_array,ANY-method cor,ANY,d_array-method
#'   cor,d_array,d_array-method
#' @importFrom stats cor cov var
#' @exportMethod sweep cov var cor
NULL

# The name of `f` if it is one of R's binary operators.
operator_name <- function(f) {
  names <- c("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "&", "|")
  Find(function(name) identical(f, get(name, baseenv())), names)
}

by_column <- function(name, x, values) {
  shaped(.Call(C_by_column, name, x, beside(values, x)), x@shape, x@labels)
}

# nolint start: object_name_linter.
setMethod("sweep", "d_array", function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  FUN <- match.fun(FUN)
  name <- operator_name(FUN)
  margin <- if (is.character(MARGIN)) match(MARGIN, names(x@labels)) else MARGIN
  direct <- length(x@shape) == 2 && is_number(margin) && margin %in% 1:2 &&
    length(STATS) == x@shape[margin] && !is.null(name)
  if (!direct) {
    return(base::sweep(x, MARGIN, on_host(STATS), FUN, check.margin, ...))
  }
  if (margin == 2) by_column(name, x, STATS) else binary(name, x, c(STATS))
})
# nolint end

#' @export
scale.d_array <- function(x, center = TRUE, scale = TRUE) {
  x <- as_column(x)
  statistic <- function(given, name, compute) {
    if (is.logical(given)) {
      return(if (check_flag(given, name)) d_getVector(compute()))
    }
    if (length(given) != ncol(x)) {
      abort("argument", "`{name}` must have a value for each of the {ncol(x)} columns of `x`.")
    }
    on_host(given)
  }
  center <- statistic(center, "center", function() colMeans(x, na.rm = TRUE))
  result <- if (is.null(center)) d_clone(x) else by_column("-", x, center)
  scale <- statistic(scale, "scale", function() {
    sqrt(colSums(result^2, na.rm = TRUE) / d_pmax(line_totals("count", result, FALSE, TRUE) - 1, 1))
  })
  if (!is.null(scale)) {
    result <- by_column("/", result, scale)
  }
  attr(result, "scaled:center") <- center # nolint: object_name_linter.
  attr(result, "scaled:scale") <- scale # nolint: object_name_linter.
  result
}

# The columns of `x`, and of any `y`, less their means over the rows in `use`.
centred_columns <- function(x, y, use, method) {
  refuse_option(!identical(pmatch(method[1], "pearson"), 1L), "A method other than Pearson's")
  uses <- c("everything", "all.obs", "complete.obs", "na.or.complete")
  use <- uses[pmatch(use, uses)]
  refuse_option(is.na(use), "That value of `use`")
  operands <- lapply(together(c(list(x), if (!is.null(y)) list(y))), as_column, "x")
  if (nrow(operands[[1]]) != nrow(operands[[length(operands)]])) {
    abort("argument", "`x` and `y` must have the same number of rows.")
  }
  if (use != "everything" && any(vapply(operands, anyNA, TRUE))) {
    complete <- Reduce(`+`, lapply(operands, function(x) rowSums(is.na(x)))) == 0
    if (use == "all.obs" || (use == "complete.obs" && !any(complete))) {
      abort("argument", "`x` or `y` has missing values that `use = \"{use}\"` does not allow.")
    }
    operands <- lapply(operands, function(x) x[complete, , drop = FALSE])
  }
  # The second pass removes what rounding left of a mean, so that a constant column becomes zeros.
  lapply(operands, function(x) {
    means <- colMeans(x)
    by_column("-", x, colMeans(by_column("-", x, means)) + means)
  })
}

association <- function(x, y, use, method, correlate) {
  if (is.null(y) && is.null(dim(x))) {
    abort("argument", "`y` must be given if `x` is a vector.")
  }
  centred <- centred_columns(x, y, use, method)
  result <- do.call(crossprod, centred)
  n <- nrow(centred[[1]])
  result <- if (correlate) correlation(result, centred) else result / if (n > 1) n - 1 else NA_real_
  if (is.null(dim(x)) && is.null(dim(y))) {
    return(as.double(result))
  }
  shaped(result, result@shape, unname(result@labels))
}

correlation <- function(products, centred) {
  alone <- length(centred) == 1
  squares <- if (alone) list(diag(products)) else lapply(centred, function(x) colSums(x^2))
  sizes <- lapply(squares, function(x) sqrt(unname(d_getVector(x))))
  if (nrow(centred[[1]]) > 1 && any(unlist(sizes) == 0, na.rm = TRUE)) {
    warn("The standard deviation is zero.")
  }
  sizes <- lapply(sizes, function(x) beside(replace(x, x == 0, NA), products))
  result <- d_pmax(d_pmin(products / outer(sizes[[1]], sizes[[length(sizes)]]), 1), -1)
  if (alone && nrow(centred[[1]]) > 1) {
    diag(result) <- 1
  }
  result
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
