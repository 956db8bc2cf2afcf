# Checks a model's response against its family.

# `y`, `weights` and `offset` as doubles (NULL for ones and zeros), the number of `observations`,
# the `family`, and its `compiled` form if it has one.
model_response <- function(given, name, family, scale) {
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
  response$observations <- length(response$y) - sum(response$weights == 0)
  if (response$observations < 2) {
    abort("argument", "`weights` must be positive in at least 2 rows.")
  }
  if (scale == 0 || isTRUE(distribution %in% c("gaussian", "scaled_t"))) {
    response$variance <- .Call(C_column_moments, response$y)[["variance"]]
    if (response$variance == 0 && (scale == 0 || distribution == "scaled_t")) {
      abort("argument", "`{name}` is constant, so its scale cannot be estimated.")
    }
  }
  if (!is.null(compiled) && is_extended(family)) {
    compiled$theta <- as.double(family$getTheta()) # the response may have changed their start
  }
  c(response, list(family = family, compiled = compiled))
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
  if (distribution == "zero_inflated" && column_range(y)[2] <= 1) {
    abort(
      "argument", "`{name}` has no count above 1, so `binomial()` suits it and `ziP()` does not."
    )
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
