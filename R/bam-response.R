# Checks a model's response against its family.

frame_response <- function(frame) {
  offset <- blaming("`offset` is not valid", stats::model.offset(frame))
  list(y = frame[[1]], weights = stats::model.weights(frame), offset = offset)
}

model_response <- function(given, name, family, settings) {
  response <- response_rows(given, name, family)
  with_totals(response, list(response_sums(response)), name, settings$scale)
}

# `y`, `weights` and `offset` as doubles (NULL for ones and zeros), the `family`, and its `compiled`
# form if it has one. The rows may be only some of the model's.
response_rows <- function(given, name, family) {
  response <- list(
    y = given$y, weights = row_numbers(given$weights, "weights"),
    offset = row_numbers(given$offset, "offset")
  )
  check_bounds(response$weights, "weights", 0, Inf)
  compiled <- compiled_family(family)
  distribution <- compiled$name
  response <- if (is.null(distribution)) {
    initialise_in_r(response, family, name)
  } else if (distribution == "binomial") {
    binomial_response(response, name, whole = family$family == "binomial")
  } else {
    numeric_response(response, family, name, distribution)
  }
  if (!is.null(compiled) && is_extended(family)) {
    compiled$theta <- as.double(family$getTheta()) # the response may have changed their start
  }
  c(response, list(family = family, compiled = compiled))
}

response_sums <- function(response) {
  y <- response$y
  weights <- response$weights
  n <- length(y)
  moments <- if (n > 1) .Call(C_column_moments, y) else c(mean = y, variance = 0)
  c(
    rows = n, moments, observations = n - sum(weights == 0), weight = sum(weights %||% n),
    total = if (is.null(weights)) n * moments[["mean"]] else sum(weights * y)
  )
}

# Adds the number of `observations`, their `total_weight`, their weighted `mean`, and any `variance`
# that the fit needs, from the sums of each part of the rows. `response` has the extremes of all.
with_totals <- function(response, parts, name, scale) {
  sums <- as.data.frame(do.call(rbind, parts))
  response$observations <- sum(sums$observations)
  if (response$observations < 2) {
    abort("argument", "`weights` must be positive in at least 2 rows.")
  }
  response$total_weight <- sum(sums$weight)
  response$mean <- sum(sums$total) / response$total_weight
  distribution <- response$compiled$name %||% "other"
  if (distribution == "zero_inflated" && column_range(response$y)[2] <= 1) {
    abort(
      "argument", "`{name}` has no count above 1, so `binomial()` suits it and `ziP()` does not."
    )
  }
  if (scale == 0 || distribution %in% c("gaussian", "scaled_t")) {
    shifts <- sums$mean - sums$mean[1]
    between <- sums$rows * (shifts - stats::weighted.mean(shifts, sums$rows))^2
    response$variance <- sum((sums$rows - 1) * sums$variance + between) / (sum(sums$rows) - 1)
    if (response$variance == 0 && (scale == 0 || distribution == "scaled_t")) {
      abort("argument", "`{name}` is constant, so its scale cannot be estimated.")
    }
  }
  response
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
binomial_response <- function(response, name, whole) {
  y <- response$y
  if (is.factor(y)) {
    y <- as.integer(y) != 1
  } else if (NCOL(y) == 2) {
    check_bounds(y, name, 0, Inf)
    trials <- as.double(y[, 1] + y[, 2])
    y <- ifelse(trials > 0, y[, 1] / trials, 0)
    response$weights <- (response$weights %||% 1) * trials
  }
  doubtful <- whole && (is.double(y) || !is.null(response$weights))
  response$y <- row_numbers(y, name)
  check_bounds(response$y, name, 0, 1)
  if (doubtful) {
    successes <- response$y * (response$weights %||% 1)
    if (any(abs(successes - round(successes)) > 1e-3)) {
      warn("`{name}` times the weights is not a whole number of successes.")
    }
  }
  response
}

check_whole <- function(y, name) {
  if (is.double(y) && any(y != trunc(y))) {
    abort("argument", "`{name}` must be whole numbers, but it holds {y[y != trunc(y)][1]}.")
  }
}

numeric_response <- function(response, family, name, distribution) {
  y <- row_numbers(response$y, name)
  switch(distribution,
    gaussian = ,
    scaled_t = NULL,
    beta = check_bounds(y, name, 0, 1),
    ordered = check_bounds(y, name, 1, length(family$getTheta()) + 2),
    check_bounds(y, name, 0, Inf)
  )
  if (distribution %in% c("ordered", "zero_inflated")) {
    check_whole(response$y, name)
  }
  positive <- distribution %in% c("gamma", "inverse_gaussian") && family$family != "quasi"
  if (positive && column_range(y)[1] == 0) {
    abort("argument", "`{name}` must be positive, but it holds 0.")
  }
  response$y <- preinitialise(y, family)
  response
}

# An extended family may adjust the response, and start its parameters from it.
preinitialise <- function(y, family) {
  first <- if (is.function(family$preinitialize)) family$preinitialize(y, family)
  if (!is.null(first$Theta)) {
    family$putTheta(first$Theta)
  }
  first[["y"]] %||% y
}

is_linear_model <- function(response) !is.null(response$compiled) && is_linear(response$family)
