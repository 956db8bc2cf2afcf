# The field `var.summary`, from which mgcv's plots take typical values of the covariates.

summarise_variables <- function(split, data, frame) {
  parametric <- all.vars(split$pf[-2])
  scope <- if (is.environment(data)) data else environment(split$fake.formula)
  summaries <- list()
  for (name in split$pred.names) {
    x <- (if (is.list(data)) data[[name]]) %||% get0(name, scope)
    if (is.atomic(x) && length(x) >= nrow(frame)) {
      categorical <- is.character(x) || is.factor(x) || is.factor(frame[[name]])
      summaries[[name]] <- if (categorical) {
        commonest_level(as.factor(x))
      } else if (name %in% parametric && NCOL(x) > 1) {
        matrix(apply(x, 2, function(column) range_and_median(column)[2]), nrow = 1)
      } else {
        range_and_median(x)
      }
    }
  }
  summaries
}

commonest_level <- function(x) {
  factor(levels(x)[which.max(tabulate(x, nlevels(x)))], levels = levels(x))
}

# The median is `quantile(type = 3)`: the value of rank n / 2, rounded to even.
range_and_median <- function(x) {
  x <- as_doubles(x)
  found <- .Call(C_column_extremes, x)
  present <- length(x) - found[["missing"]]
  if (present == 0) {
    return(rep(NA_real_, 3))
  }
  median <- .Call(C_order_statistic, x, max(1, round(present / 2)), present)
  c(as.double(x[found[["min"]]]), median, as.double(x[found[["max"]]]))
}
