# Families that are not compiled, and run through their R functions.

# An extended family keeps its parameters in its functions' environment. Each fit gets its own.
independent_copy <- function(family) {
  if (!is_extended(family)) {
    return(family)
  }
  shared <- environment(family$getTheta)
  # Some expect mgcv to be attached. Its namespace leads on to the global environment.
  parent <- parent.env(shared)
  if (identical(parent, globalenv())) {
    parent <- asNamespace("mgcv")
  }
  own <- list2env(as.list(shared, all.names = TRUE), parent = parent)
  family[] <- lapply(family, function(part) {
    if (is.function(part) && identical(environment(part), shared)) environment(part) <- own
    part
  })
  mgcv::fix.family.link(family)
}

# Lets the family check and recode the response and choose starting values, as glm() does.
initialise_in_r <- function(response, family, name) {
  n <- NROW(response$y)
  scope <- list2env(parent = asNamespace("stats"), list(
    y = response$y, weights = response$weights %||% rep(1, n),
    offset = response$offset %||% numeric(n), nobs = n, family = family, mustart = NULL,
    etastart = NULL, start = NULL
  ))
  blaming(paste0("`", name, "` does not suit the family"), {
    scope$y <- preinitialise(scope$y, family)
    eval(family$initialize, scope)
  })
  list(
    y = row_numbers(scope$y, name), weights = as.double(scope$weights), offset = response$offset,
    start = scope$mustart
  )
}

row_deviances <- function(family, y, mu, weights) {
  if (is_extended(family)) {
    family$dev.resids(y, mu, weights, family$getTheta())
  } else {
    family$dev.resids(y, mu, weights)
  }
}

# Half of the deviance's slope and of its expected curvature, in each row's mean.
row_derivatives <- function(family, y, mu, weights) {
  if (is_extended(family)) {
    parts <- family$Dd(y, mu, family$getTheta(), weights, 0)
    return(list(slope = parts$Dmu / 2, curvature = parts$EDmu2 / 2))
  }
  precision <- weights / family$variance(mu)
  list(slope = precision * (mu - y), curvature = precision)
}

# The family seam of src/gam/family.h. `first` is a block's first row.
r_family <- function(family, response) {
  block <- function(first, eta) {
    rows <- first - 1 + seq_along(eta)
    y <- response$y[rows]
    weights <- response$weights[rows]
    mu <- family$linkinv(eta)
    valid <- all((family$valideta %||% is.finite)(eta), (family$validmu %||% is.finite)(mu))
    deviances <- if (isTRUE(valid)) row_deviances(family, y, mu, weights) else NaN
    list(y = y, weights = weights, mu = mu, deviances = deviances)
  }
  list(
    parameters = function() as.double(if (free_count(family) > 0) family$getTheta()),
    set_parameters = family$putTheta,
    start = function(first, count) family$linkfun(response$start[first - 1 + seq_len(count)]),
    linearise = function(first, eta) {
      rows <- block(first, eta)
      slope <- family$mu.eta(eta)
      parts <- row_derivatives(family, rows$y, rows$mu, rows$weights)
      weights <- parts$curvature * slope^2
      residuals <- -parts$slope / (parts$curvature * slope)
      unused <- !is.finite(weights + residuals)
      list(
        weights = replace(weights, unused, 0), residuals = replace(residuals, unused, 0),
        deviance = sum(rows$deviances)
      )
    },
    describe = function(first, eta) {
      rows <- block(first, eta)
      list(means = rows$mu, residuals = sign(rows$y - rows$mu) * sqrt(pmax(rows$deviances, 0)))
    },
    loss = function(first, eta, scale) family_loss(family, block(first, eta), scale),
    curvature = function(first, eta, expected, parameter) {
      row_curvature(family, block(first, eta), eta, expected, parameter)
    }
  )
}

aic_in_r <- function(response, means, scale, deviance) {
  family <- response$family
  response$weights <- response$weights %||% rep(1, length(means))
  used <- response$weights > 0
  if (family$family != "gaussian") {
    deviance <- scale * sum(response$weights)
  }
  aic <- family$aic %||% function(...) NA_real_
  if (is_extended(family)) {
    aic(response$y[used], means[used], family$getTheta(), response$weights[used], deviance)
  } else {
    aic(response$y[used], 1, means[used], response$weights[used], deviance)
  }
}

# What an extended family reports in its own way.
finish_in_r <- function(fit, intercept) {
  family <- fit$family
  if (is.function(family$postproc)) {
    own <- family$postproc(
      family = family, y = fit$y, prior.weights = fit$prior.weights, fitted = fit$fitted.values,
      linear.predictors = fit$linear.predictors, offset = fit$offset, intercept = intercept
    )
    fit$family$family <- own$family %||% family$family
    fit$deviance <- own[["deviance"]] %||% fit$deviance
    fit$null.deviance <- own$null.deviance %||% NA_real_
  }
  if (is.function(family$residuals)) {
    fit$residuals <- family$residuals(fit, "deviance")
  }
  fit
}
