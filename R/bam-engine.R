# Hands a model to the C++ core.

# Below both sizes a GPU's launches and start-up cost more than it saves.
small_fit <- c(rows = 20000, coefficients = 300)

is_linear <- function(family) family$family == "gaussian" && family$link == "identity"

run_engine <- function(rows, response, model, settings) {
  n <- nrow(rows$frame)
  active <- model$parameters$active
  links <- model$parameters$links[active, , drop = FALSE]
  offsets <- model$parameters$offsets[active]
  .Call(C_fit_gam, list(
    on_cpu = d_backend() == "auto" && all(c(n, model$count) < small_fit),
    design = list(
      rows = n, coefficients = model$count, terms = lapply(model$terms, bind_term, rows$frame),
      orthogonaliser = model$parametric$orthogonaliser
    ),
    response = list(
      y = response$y, weights = response$weights, offset = response$offset,
      null_level = null_level(response, 0 %in% model$parametric$assign)
    ),
    family = response$engine_family,
    penalty = penalty_blocks(model$penalties),
    reml = list(
      links = links, offsets = offsets, observations = response$observations,
      scale = settings$scale, gamma = settings$gamma
    ),
    control = list(
      linear = response$compiled && is_linear(response$family), epsilon = settings$control$epsilon,
      maxit = settings$control$maxit,
      starting_scale = settings$start[["scale"]] %||% ((response$variance %||% 0) / 20),
      update_family = response$engine_family$update,
      starting_parameters = starting_rule(model$penalties, links, offsets, settings$start[["sp"]])
    )
  ))
}

# The null model's linear predictor beside the offset, or NULL where it must be fitted.
null_level <- function(response, intercept) {
  if (is_extended(response$family)) {
    return(0) # it has its own null deviance
  }
  if (!is.null(response$offset)) {
    return(if (!intercept) 0)
  }
  y <- response$y
  weights <- response$weights
  mean <- if (is.null(weights)) sum(y) / length(y) else sum(weights * y) / sum(weights)
  suppressWarnings(response$family$linkfun(mean))
}
