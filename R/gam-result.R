# Where gam()'s result differs from bam()'s.

assemble_gam <- function(fit, rows, response, model, settings) {
  linear <- is_linear_model(response)
  is_likelihood <- settings$method != "GCV.Cp"
  hat <- fit$rows$weights * fit$influence$variances / fit$posterior$scale
  scale <- gam_scale(fit, response, settings)
  for (name in c("bayesian", "frequentist")[scale != fit$posterior$scale]) {
    fit$posterior[[name]] <- fit$posterior[[name]] * (scale / fit$posterior$scale)
  }
  fit$posterior$scale <- scale
  fit$search$theta <- fit$theta
  result <- assemble_bam(fit, rows, response, model, settings)

  means <- fit$influence$column_sums / length(hat)
  if (!is.null(model$parametric$orthogonaliser)) {
    dense <- model$parametric$dense_columns
    means[dense] <- means[dense] %*% model$parametric$orthogonaliser
  }
  score <- fit$search$score
  if (is_likelihood) {
    # The linear model's criterion leaves out the weights' own part of the likelihood.
    score <- score +
      orthogonalised_volume(model, settings) - linear * fit$rows$log_likelihood / settings$gamma
  }
  own <- list(
    sig2 = scale, scale = scale, reml.scale = if (is_likelihood) fit$search$scale else NA,
    hat = hat,
    cmX = stats::setNames(means, names(model$means)),
    gcv.ubre = stats::setNames(score, settings$method),
    aic = gam_aic(fit, response, settings, scale) + 2 * sum(result$edf),
    residuals = fit$influence$residuals,
    full.sp = result$full.sp %||% result$sp,
    optimizer = if (linear && !is_likelihood) "magic" else settings$optimizer,
    df.null = result$df.null -
      !(has_empty_null(response, model, settings) || is_extended(response$family)),
    AR1.rho = NULL
  )
  result[names(own)] <- own
  structure(
    in_gam_order(Filter(Negate(is.null), unclass(result)), length(fit$theta)),
    class = c("d_gam", "gam", "glm", "lm")
  )
}

# Pearson's estimate, with the correction of Fletcher (2012) by default.
gam_scale <- function(fit, response, settings) {
  family <- response$family
  rule <- tolower(settings$control$scale.est)
  if (settings$scale > 0 || is_extended(family)) {
    return(fit$search$scale)
  }
  freedom <- response$observations - sum(fit$posterior$edf)
  if (family$family == "gaussian" || rule == "deviance") {
    return(fit$rows$deviance / freedom)
  }
  means <- fit$rows$means
  ratios <- (response$y - means) / family$variance(means)
  pearson <- sum((response$weights %||% 1) * ratios * (response$y - means)) / freedom
  if (rule == "pearson") {
    return(pearson)
  }
  skews <- mgcv::fix.family.var(family)$dvar(means) * ratios
  skew <- sum(skews * ((response$weights %||% 1) > 0)) / response$observations
  pearson / (1 + max(skew, -0.9))
}

gam_aic <- function(fit, response, settings, scale) {
  gaussian <- response$family$family == "gaussian"
  deviance <- if (gaussian && settings$scale > 0) {
    scale * response$total_weight
  } else {
    fit$rows$deviance
  }
  if (settings$method == "GCV.Cp" && settings$scale == 0 && !gaussian) {
    return(aic_in_r(response, fit$rows$means, scale, deviance))
  }
  family_aic(response, fit$rows, fit$scale, deviance)
}

# gam() puts the family's parameters first, and has no slopes in the scale.
in_gam_order <- function(result, count) {
  free <- length(result$sp)
  all <- length(result$outer.info$grad)
  order <- c(all - count + seq_len(count), seq_len(all - count))
  result$outer.info$grad <- result$outer.info$grad[order]
  result$outer.info$hess <- result$outer.info$hess[order, order, drop = FALSE]
  if (!is.null(result$db.drho)) {
    kept <- order[seq_len(count + free)]
    result$db.drho <- result$db.drho[, kept, drop = FALSE]
    result$V.sp <- result$V.sp[kept, kept, drop = FALSE]
  }
  result
}
