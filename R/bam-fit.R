# The steps of a fit, from checked arguments to the result.

cluster_of_shards <- function(given, settings) {
  if (settings$estimator != "bam" || !check_flag(given$fit, "fit")) {
    abort("unsupported", "`data` from `d_shards()` is for `d_bam()` with `fit = TRUE`.")
  }
  if (!is.null(settings$cluster) && !identical(settings$cluster, given$data$cluster)) {
    abort("argument", "`cluster` must be that of `d_shards()`, or left out.")
  }
  given$data$cluster
}

# `per_row` is as in model_rows(), and `caller` is where a family's name is looked up.
run_model <- function(given, settings, per_row, call, caller) {
  threads <- if (is.numeric(given$nthreads)) given$nthreads[1] else given$nthreads
  if (identical(threads, NA)) {
    threads <- d_threads()
  }
  old_threads <- d_threads(check_count(threads, "nthreads", min = 1, max = most_threads))
  on.exit(d_threads(old_threads))
  sharded <- is.null(given$G) && inherits(given$data, "d_shards")
  cluster <- if (sharded) cluster_of_shards(given, settings) else settings$cluster
  if (!is.null(cluster) && check_flag(given$fit, "fit")) {
    settings$crew <- hire_crew(cluster)
  }
  prefit <- if (is.null(given$G)) {
    family <- as_family(given$family, caller)
    family$drop.intercept <- if (settings$drop_intercept) TRUE # predict.gam() looks for it here
    drop_levels <- check_flag(given$drop.unused.levels, "drop.unused.levels")
    gather <- if (sharded) function(...) shard_rows(..., settings) else model_rows
    rows <- gather(get("formula", given), given$data, per_row, given$na.action, drop_levels)
    new_prefit(rows, family, settings, call)
  } else {
    check_prefit(given$G, settings$estimator)
  }
  prefit$sp <- given$sp %||% prefit[["sp"]]
  prefit$min.sp <- given$min.sp %||% prefit$min.sp
  prefit$scale <- if (check_number(given$scale, "scale") != 0) given$scale else prefit$scale
  if (check_flag(given$fit, "fit")) fit_prefit(prefit, settings) else prefit
}

fit_prefit <- function(prefit, settings) {
  rows <- prefit$rows
  settings$scale <- known_scale(prefit$scale, prefit$family)
  if (settings$estimator == "gam") {
    settings <- with_gam_rules(settings, prefit$family)
  }
  given <- list(y = prefit$y, weights = prefit[["w"]], offset = prefit$offset)
  respond <- if (is.null(rows$shards)) model_response else shard_response
  response <- respond(given, names(rows$frame)[1], independent_copy(prefit$family), settings)
  if (settings$rho != 0) {
    response$starts <- series_starts(rows$frame[["(AR.start)"]], response)
    check_columns(2 * sum(vapply(prefit$model$terms, term_columns, 0)), "With `rho`, the model")
  }
  model <- with_parameters(
    prefit$model, prefit[["sp"]], if (settings$method != "fREML") prefit$min.sp
  )
  if (!is.null(settings$fixed_penalty)) {
    model <- with_fixed_penalty(model, settings$fixed_penalty)
  }
  estimates <- run_engine(rows, response, model, settings)
  if (length(estimates$theta) > 0) {
    response$family$putTheta(estimates$theta)
  }
  assemble <- if (settings$estimator == "gam") assemble_gam else assemble_bam
  fit <- assemble(estimates, rows, response, model, settings)
  if (is_extended(fit$family) && is.null(response$compiled)) {
    fit <- finish_in_r(fit, 0 %in% fit$assign)
  } else if (is_extended(fit$family)) {
    fit$family$family <- fitted_label(fit$family, response$compiled$name)
  }
  fit$call <- prefit$call
  warn_about_fit(fit)
  if (is.null(rows$shards)) fit else as_fit_of_shards(fit, rows$shards, estimates$rows$spread)
}

# 0 if the scale is estimated.
known_scale <- function(scale, family) {
  if (is_extended(family) && !isTRUE(family$scale < 0)) {
    return(family$scale %||% 1)
  }
  if (scale == 0) as.double(family$family %in% c("binomial", "poisson")) else max(scale, 0)
}

warn_about_fit <- function(fit) {
  if (!fit$converged) {
    warn("The fit did not converge in {fit$iter} iteration{?s}. Raise `control$maxit`.")
  }
  if (fit$family$family == "binomial") {
    means <- column_range(fit$fitted.values)
    if (min(means[1], 1 - means[2]) < 10 * .Machine$double.eps) {
      warn("Some fitted probabilities are numerically 0 or 1: the terms separate the responses.")
    }
  }
}
