# Derivatives of the likelihood of a family that runs through its R functions.

free_count <- function(family) if (is_extended(family)) family$n.theta else 0

# Minus the log likelihood, which is deviance / (2 scale) less the saturated one, to second order in
# the family's free parameters and the log scale.
family_loss <- function(family, rows, scale) {
  count <- free_count(family)
  own <- seq_len(count)
  used <- rows$weights > 0
  hessian <- matrix(0, count + 1, count + 1)
  if (!any(used)) {
    return(list(value = 0, gradient = hessian[1, ], hessian = hessian))
  }
  rows <- lapply(rows, `[`, used)
  parts <- if (count > 0) family$Dd(rows$y, rows$mu, family$getTheta(), rows$weights, 2)
  totals <- function(x) if (count > 0) colSums(as.matrix(x))
  gradient <- c(totals(parts$Dth), -sum(rows$deviances))
  hessian[own, own][lower.tri(diag(count), diag = TRUE)] <- as.double(totals(parts$Dth2))
  hessian[count + 1, ] <- -gradient
  hessian[upper.tri(hessian)] <- t(hessian)[upper.tri(hessian)]
  saturated <- saturated_likelihood(family, rows, scale)
  list(
    value = sum(rows$deviances) / (2 * scale) - saturated$value,
    gradient = gradient / (2 * scale) - saturated$gradient,
    hessian = hessian / (2 * scale) - saturated$hessian
  )
}

saturated_likelihood <- function(family, rows, scale) {
  if (!is_extended(family)) {
    parts <- mgcv::fix.family.ls(family)$ls(rows$y, rows$weights, rep(1, length(rows$y)), scale)
    return(
      list(
        value = parts[1], gradient = scale * parts[2],
        hessian = scale * (parts[2] + scale * parts[3])
      )
    )
  }
  parts <- family$ls(rows$y, rows$weights, family$getTheta(), scale)
  # A family without a scale has no derivatives in it.
  size <- length(family$getTheta()) + 1
  given <- seq_along(parts$lsth1)
  hessian <- matrix(0, size, size)
  hessian[given, given] <- parts$lsth2
  kept <- c(seq_len(free_count(family)), size)
  list(
    value = parts$ls, gradient = c(parts$lsth1, 0)[kept],
    hessian = hessian[kept, kept, drop = FALSE]
  )
}

# As in src/gam/family.h, where a `parameter` of 0 is none.
row_curvature <- function(family, rows, eta, expected, parameter) {
  slope <- family$mu.eta(eta)
  family <- mgcv::fix.family.link(family)
  if (is_extended(family)) {
    bends <- list(family$g2g(rows$mu), family$g3g(rows$mu))
    d <- family$Dd(rows$y, rows$mu, family$getTheta(), rows$weights, 1)
  } else {
    bends <- list(family$d2link(rows$mu) * slope^2, family$d3link(rows$mu) * slope^3)
    d <- deviance_derivatives(mgcv::fix.family.var(family), rows)
  }
  # The second and third derivatives of the mean in eta.
  second <- -bends[[1]] * slope
  third <- (3 * bends[[1]]^2 - bends[[2]]) * slope
  if (expected) {
    weights <- d$precision * slope^2
    return(list(weights, weights * (2 * second / slope - d$growth * slope)))
  }
  if (parameter == 0) {
    return(list(
      (d$Dmu2 * slope^2 + d[["Dmu"]] * second) / 2,
      (d$Dmu3 * slope^3 + 3 * d$Dmu2 * slope * second + d[["Dmu"]] * third) / 2
    ))
  }
  mixed <- as.matrix(d$Dmuth)[, parameter]
  list((as.matrix(d$Dmu2th)[, parameter] * slope^2 + mixed * second) / 2, -mixed * slope / 2)
}

# The first is 2 w (mu - y) / V.
deviance_derivatives <- function(family, rows) {
  variance <- family$variance(rows$mu)
  growth <- family$dvar(rows$mu) / variance
  excess <- rows$mu - rows$y
  factor <- 2 * rows$weights / variance
  list(
    precision = factor / 2, growth = growth, Dmu = factor * excess,
    Dmu2 = factor * (1 - excess * growth),
    Dmu3 = factor * (excess * (2 * growth^2 - family$d2var(rows$mu) / variance) - 2 * growth)
  )
}
