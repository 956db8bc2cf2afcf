# Families and responses. The order of these two lists is that of the enums in src/kernels/.
compiled_distributions <- c("gaussian", "binomial", "poisson")
compiled_links <- c("identity", "log", "logit", "probit", "cloglog", "cauchit", "sqrt", "inverse")

as_family <- function(family, envir) {
  given <- family
  if (is.character(family) && length(family) == 1) {
    family <- get0(family, envir, mode = "function") %||%
      get0(family, asNamespace("mgcv"), mode = "function")
  }
  if (is.function(family)) {
    family <- blaming("`family` is not valid", family())
  }
  # The families with a `predict` function, ocat and ziP among them, do not model a mean.
  if (inherits(family, "general.family") || (is_extended(family) && !is.null(family$predict))) {
    abort(
      "unsupported", "The family {family$family[1]} is not supported. `mgcv::bam()` may fit it."
    )
  }
  parts <- c(
    "linkfun", "linkinv", "mu.eta", "dev.resids", if (is_extended(family)) "Dd" else "variance"
  )
  if (!inherits(family, "family") || !all(vapply(family[parts], is.function, TRUE))) {
    abort_expecting("family", "a family object, function or name", given)
  }
  family
}

# A family object may have been edited, so its name alone proves nothing.
is_compiled <- function(family) {
  if (!family$family %in% compiled_distributions || !family$link %in% compiled_links) {
    return(FALSE)
  }
  stock <- getExportedValue("stats", family$family)(stats::make.link(family$link))
  parts <- c("linkinv", "mu.eta", "variance", "dev.resids", "aic")
  identical(lapply(family[parts], body), lapply(stock[parts], body))
}

# `y`, `weights` and `offset` as doubles (NULL for ones and zeros), the number of `observations`,
# and the family as the C++ core reads it.
model_response <- function(given, name, family, scale) {
  response <- list(
    y = given$y, weights = row_numbers(given$weights, "weights"),
    offset = row_numbers(given$offset, "offset")
  )
  check_bounds(response$weights, "weights", 0, Inf)
  compiled <- is_compiled(family)
  if (!compiled) {
    response <- initialise_in_r(response, family, name)
  } else if (family$family == "binomial") {
    response <- binomial_response(response, name)
  }
  response$y <- row_numbers(response$y, name)
  if (compiled && family$family == "poisson") {
    check_bounds(response$y, name, 0, Inf)
  }
  response$observations <- length(response$y) - sum(response$weights == 0)
  if (response$observations < 2) {
    abort("argument", "`weights` must be positive in at least 2 rows.")
  }
  if (scale == 0 || family$family == "gaussian") {
    response$variance <- stats::var(response$y)
    if (scale == 0 && response$variance == 0) {
      abort("argument", "`{name}` is constant, so its scale cannot be estimated.")
    }
  }
  c(response, list(
    family = family, compiled = compiled,
    engine_family = if (compiled) compiled_family(family, response) else r_family(family, response)
  ))
}

row_numbers <- function(x, name) {
  if (!is.null(x) && (!is_plain(x) || NCOL(x) > 1)) {
    abort_expecting(name, "a numeric vector", x)
  }
  if (!is.null(x)) as.double(x)
}

check_bounds <- function(x, name, lower, upper) {
  outside <- if (!is.null(x)) Filter(function(end) end < lower || end > upper, column_range(x))
  if (length(outside) > 0) {
    abort(
      "argument", "`{name}` must be",
      if (upper == Inf) "at least {lower}," else "from {lower} to {upper},",
      "but it holds {outside[1]}."
    )
  }
}

# Proportions, with the numbers of trials in the weights.
binomial_response <- function(response, name) {
  y <- response$y
  if (is.factor(y)) {
    y <- as.integer(y) != 1
  } else if (NCOL(y) == 2) {
    check_bounds(y, name, 0, Inf)
    trials <- as.double(y[, 1] + y[, 2])
    y <- ifelse(trials > 0, y[, 1] / trials, 0)
    response$weights <- (response$weights %||% 1) * trials
  }
  whole <- !is.double(y) && is.null(response$weights)
  response$y <- row_numbers(y, name)
  check_bounds(response$y, name, 0, 1)
  if (!whole) {
    successes <- response$y * (response$weights %||% 1)
    if (any(abs(successes - round(successes)) > 1e-3)) {
      warn("`{name}` times the weights is not a whole number of successes.")
    }
  }
  response
}

compiled_family <- function(family, response) {
  list(
    distribution = match(family$family, compiled_distributions),
    link = match(family$link, compiled_links), smallest_start = sqrt(response$variance %||% 0) / 100
  )
}

# Minus twice the log likelihood, plus 2 if the family has a scale: what `family$aic` returns.
family_aic <- function(response, rows, scale) {
  n <- response$observations
  gaussian <- response$family$family == "gaussian"
  if (response$compiled) {
    scale_part <- if (gaussian) n * (log(2 * pi * rows$deviance / n) + 1) + 2 else 0
    return(scale_part - 2 * rows$log_likelihood)
  }
  used <- response$weights > 0
  deviance <- if (gaussian) rows$deviance else scale * sum(response$weights)
  aic <- response$family$aic %||% function(...) NA_real_
  if (is_extended(response$family)) {
    return(
      aic(
        response$y[used], rows$means[used], response$family$getTheta(), response$weights[used],
        deviance
      )
    )
  }
  aic(response$y[used], 1, rows$means[used], response$weights[used], deviance)
}
