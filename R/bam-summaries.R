# The field `var.summary`, from which mgcv's plots take typical values of the covariates.

summarise_variables <- function(split, data, frame) {
  scope <- if (is.environment(data)) data else environment(split$fake.formula)
  variables <- sapply(split$pred.names, simplify = FALSE, function(name) {
    (if (is.list(data)) data[[name]]) %||% get0(name, scope)
  })
  variables <- Filter(function(x) is.atomic(x) && length(x) >= nrow(frame), variables)
  factors <- names(Filter(is.factor, frame))
  Map(
    summarise_variable, variables, names(variables) %in% factors,
    names(variables) %in% all.vars(split$pf)
  )
}

summarise_variable <- function(x, categorical, parametric) {
  if (categorical || is.character(x) || is.factor(x)) {
    commonest_level(as.factor(x))
  } else if (parametric && NCOL(x) > 1) {
    matrix(apply(x, 2, function(column) range_and_median(column)[2]), nrow = 1)
  } else {
    range_and_median(x)
  }
}

commonest_level <- function(x) {
  factor(levels(x)[which.max(tabulate(x, nlevels(x)))], levels = levels(x))
}

# The median is `quantile(type = 3)`: the value of rank n / 2, rounded to even.
range_and_median <- function(x) {
  found <- .Call(C_column_extremes, x)
  present <- length(x) - found[["missing"]]
  if (present == 0) {
    return(rep(NA_real_, 3))
  }
  median <- .Call(C_order_statistic, x, max(1, round(present / 2)), present)
  c(.subset2(x, found[["min"]]), median, .subset2(x, found[["max"]]))
}
