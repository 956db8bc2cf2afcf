# Hands a model to the C++ core.

# Below both sizes a GPU's launches and start-up cost more than it saves.
small_fit <- c(rows = 20000, coefficients = 300)

# Positions in the enum of src/gam/criterion.h.
criteria <- c(fREML = 1, REML = 1, ML = 2, GCV.Cp = 3)

is_linear <- function(family) family$family == "gaussian" && family$link == "identity"

is_small <- function(rows, coefficients) {
  d_backend() == "auto" && all(c(rows, coefficients) < small_fit)
}

# Keeps algebra on a small model's coefficients on the CPU, until the caller returns.
local_backend_for <- function(coefficients, caller = parent.frame()) {
  if (is_small(0, coefficients)) {
    old <- d_backend("cpu")
    withr::defer(d_backend(old), caller)
  }
}

# Downloads an object and frees it.
taken_back <- function(x) {
  on.exit(d_free(x))
  d_getArray(x)
}

bind_design <- function(model, frame) {
  list(
    rows = nrow(frame), coefficients = model$count,
    terms = lapply(model$terms, bind_term, frame, model$grid),
    orthogonaliser = model$parametric$orthogonaliser
  )
}

run_engine <- function(rows, response, model, settings) {
  active <- model$parameters$active
  links <- model$parameters$links[active, , drop = FALSE]
  offsets <- model$parameters$offsets[active]
  blocks <- penalty_blocks(model$penalties, settings$rho == 0)
  family <- response$compiled %||% r_family(response$family, response)
  family$smallest_start <- sqrt(response$variance %||% 0) / 100
  level <- mean_level(response)
  intercept <- 0 %in% model$parametric$assign
  empty <- has_empty_null(response, model, settings)
  null <- if (empty) 0 else null_level(response, level, intercept)
  is_gam <- settings$estimator == "gam"
  report <- progress_reporter(settings$control$trace)
  .Call(C_fit_gam, list(
    on_cpu = is_small(nrow(rows$frame), model$count),
    design = bind_design(model, rows$frame),
    response = list(
      y = response$y, weights = response$weights, offset = response$offset, rho = settings$rho,
      starts = response$starts, null_level = null
    ),
    family = family, penalty = blocks,
    criterion = list(
      method = criteria[[settings$method]], links = links, offsets = offsets,
      floors = model$parameters$floors[active], observations = response$observations,
      scale = settings$scale, gamma = settings$gamma
    ),
    searched_scale = if (is_gam) settings$method != "GCV.Cp" else settings$method == "fREML" &&
      ncol(links) > 0,
    influence = is_gam,
    control = list(
      linear = !is.null(response$compiled) && is_linear(response$family),
      correlated = settings$rho != 0, epsilon = settings$control$epsilon,
      maxit = settings$control$maxit, outer = is_gam,
      starting_scale = settings$start[["scale"]] %||% ((response$variance %||% 0) / 20),
      start = core_coefficients(check_coef(settings$coef, model$count), model, blocks),
      fallback = core_coefficients(
        if (intercept && is.finite(level)) c(level, numeric(model$count - 1)), model, blocks
      ),
      starting_parameters = starting_rule(model$penalties, links, offsets, settings$start[["sp"]]),
      report = report
    )
  ))
}

# The link of the response's mean.
mean_level <- function(response) {
  y <- response$y
  weights <- response$weights
  mean <- if (!is.null(weights)) sum(weights * y) / sum(weights)
  mean <- mean %||% .Call(C_column_moments, y)[["mean"]]
  suppressWarnings(response$family$linkfun(mean))
}

# Whether the null model leaves out the intercept that a model lacks. In mgcv only gam() does that,
# and only for a linear model by GCV.
has_empty_null <- function(response, model, settings) {
  all(
    settings$estimator == "gam", settings$method == "GCV.Cp", is_linear(response$family),
    !0 %in% model$parametric$assign
  )
}

# The null model's linear predictor beside the offset, or NULL where it must be fitted.
null_level <- function(response, level, intercept) {
  if (is_extended(response$family) && is.null(response$compiled)) {
    return(0) # it has its own null deviance
  }
  if (isTRUE(response$compiled$name %in% c("scaled_t", "ordered", "zero_inflated"))) {
    return(NULL)
  }
  if (is.null(response$offset)) level else if (!intercept) 0
}

check_coef <- function(coef, count) {
  if (!is.null(coef)) check_numbers(coef, count, "coef")
}

# A model's coefficients in the coordinates of the core; none for NULL.
core_coefficients <- function(coefficients, model, blocks) {
  if (is.null(coefficients)) {
    return(numeric())
  }
  if (!is.null(model$parametric$orthogonaliser)) {
    dense <- model$parametric$dense_columns
    coefficients[dense] <- model$parametric$orthogonaliser %*% coefficients[dense]
  }
  for (block in blocks) {
    own <- block$first - 1 + seq_len(block$size)
    if (!is.null(block$rotation) && any(coefficients[own] != 0)) {
      coefficients[own] <- solve(block$rotation, coefficients[own], tol = 0)
    }
  }
  coefficients
}

# cli shows the bar once a fit has taken two seconds, and removes it when the caller returns.
progress_reporter <- function(trace, caller = parent.frame()) {
  bar <- if (interactive()) {
    cli::cli_progress_bar(
      format = "{cli::pb_spin} Fitting, {cli::pb_status} [{cli::pb_elapsed}]", .envir = caller
    )
  }
  last <- 0
  function(iteration, deviance) {
    status <- sprintf("iteration %d: deviance %.8g", iteration, deviance)
    if (trace && iteration > last) {
      message(status)
    }
    last <<- iteration
    if (!is.null(bar)) cli::cli_progress_update(id = bar, status = status, .envir = caller)
  }
}
