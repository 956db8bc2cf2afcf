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

# What the core needs to take sums over these rows; see src/bindings/gam_rows.h.
core_rows <- function(model, frame, response, rho) {
  list(
    on_cpu = is_small(nrow(frame), model$count), family = core_family(response),
    design = list(
      rows = nrow(frame), coefficients = model$count,
      terms = lapply(model$terms, bind_term, frame, model$grid),
      orthogonaliser = model$parametric$orthogonaliser
    ),
    response = list(
      y = response$y, weights = response$weights, offset = response$offset, rho = rho,
      starts = response$starts
    )
  )
}

core_family <- function(response) {
  family <- response$compiled %||% r_family(response$family, response)
  family$smallest_start <- sqrt(response$variance %||% 0) / 100
  family
}

run_locally <- function(problem, rows, response, model, settings) {
  fit <- .Call(C_fit_gam, c(problem, core_rows(model, rows$frame, response, settings$rho)))
  fit$rows <- with_serial_fields(fit$rows, response$starts, settings$rho)
  fit
}

# The most matrices of coefficients by coefficients that a fit holds, beside those of its sums. The
# factors bound measured peaks. Penalties that do not commute are summed along more directions than
# they have coefficients, and the likelihood methods end with a second-order correction.
square_count <- function(blocks, count, settings) {
  total <- function(f) sum(vapply(blocks, f, 0))
  rotated <- total(function(block) length(block$rotation))
  directions <- total(function(block) sum(lengths(block$roots)) / block$size)
  rooted <- total(function(block) block$size * !is.null(block$roots))
  framed <- if (directions > 0) count + directions - rooted else 0
  each <- if (settings$estimator == "gam") 11 else 5
  max(each + (each * framed^2 + 7 * rotated) / count^2, 11 * (settings$method %in% c("REML", "ML")))
}

run_engine <- function(rows, response, model, settings) {
  active <- active_parameters(model)
  blocks <- penalty_blocks(model$penalties, settings$rho == 0)
  level <- suppressWarnings(response$family$linkfun(response$mean))
  intercept <- 0 %in% model$parametric$assign
  empty <- has_empty_null(response, model, settings)
  is_gam <- settings$estimator == "gam"
  report <- progress_reporter(settings$control$trace)
  problem <- list(
    coefficients = model$count, penalty = blocks, outer = is_gam,
    squares = ceiling(square_count(blocks, model$count, settings)),
    null_level = if (empty) 0 else null_level(response, level, intercept),
    criterion = c(active, list(
      method = criteria[[settings$method]], observations = response$observations,
      scale = settings$scale, gamma = settings$gamma
    )),
    searched_scale = if (is_gam) settings$method != "GCV.Cp" else settings$method == "fREML" &&
      ncol(active$links) > 0,
    control = list(
      linear = is_linear_model(response),
      correlated = settings$rho != 0, epsilon = settings$control$epsilon,
      maxit = settings$control$maxit,
      starting_scale = settings$start[["scale"]] %||% ((response$variance %||% 0) / 20),
      start = core_coefficients(check_coef(settings$coef, model$count, is_gam), model, blocks),
      fallback = core_coefficients(
        if (intercept && is.finite(level)) c(level, numeric(model$count - 1)), model, blocks
      ),
      starting_parameters = starting_rule(model$penalties, active, settings$start[["sp"]]),
      report = report
    )
  )
  run <- if (is.null(settings$crew)) run_locally else run_on_workers
  run(problem, rows, response, model, settings)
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

check_coef <- function(coef, count, is_gam) {
  if (!is.null(coef)) check_numbers(coef, count, if (is_gam) "start" else "coef")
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
