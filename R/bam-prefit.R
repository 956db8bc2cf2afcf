# A model that is set up but not yet fitted. Users may replace its `y`, `w` and `offset`.

new_prefit <- function(rows, family, settings, call) {
  given <- frame_response(rows$frame)
  structure(
    list(
      y = given$y, w = given$weights, offset = given$offset, family = family, scale = 0,
      rows = rows, model = set_up_model(rows, settings), call = call, estimator = settings$estimator
    ),
    class = "d_bam_prefit"
  )
}

check_prefit <- function(prefit, estimator) {
  if (!inherits(prefit, "d_bam_prefit") || prefit$estimator != estimator) {
    abort_expecting("G", paste0("the result of `d_", estimator, "(fit = FALSE)`"), prefit)
  }
  optional <- Filter(Negate(is.null), prefit[c("w", "offset")])
  for (name in c("y", names(optional))) {
    check_row_values(prefit[[name]], nrow(prefit$rows$frame), paste0("G$", name))
  }
  prefit$rows$frame[[1]] <- prefit$y
  prefit
}

check_row_values <- function(x, rows, name) {
  if (!is.atomic(x) || NROW(x) != rows || anyNA(x) || any(is.infinite(x))) {
    abort_expecting(name, paste(rows, "finite values"), x)
  }
}

#' @export
print.d_bam_prefit <- function(x, ...) {
  cat(
    sprintf(
      "A model of %d coefficients on %d rows, for d_%s(G = )\n", x$model$count, nrow(x$rows$frame),
      x$estimator
    )
  )
  invisible(x)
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
