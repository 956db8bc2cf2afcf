# Families that run through their R functions: those of glm() that are not compiled, and mgcv's
# extended families, whose own parameters are estimated given the means.

is_extended <- function(family) inherits(family, "extended.family")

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
    if (is.function(family$preinitialize)) {
      first <- family$preinitialize(scope$y, family)
      scope$y <- first[["y"]] %||% scope$y
      if (!is.null(first$Theta)) family$putTheta(first$Theta)
    }
    eval(family$initialize, scope)
  })
  list(
    y = scope$y, weights = as.double(scope$weights), offset = response$offset, start = scope$mustart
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
  estimates <- is_extended(family) && family$n.theta > 0
  seen <- new.env()
  block <- function(first, eta) {
    rows <- first - 1 + seq_along(eta)
    y <- response$y[rows]
    weights <- response$weights[rows]
    mu <- family$linkinv(eta)
    if (estimates) {
      assign(format(first, scientific = FALSE), mu, seen)
    }
    valid <- all((family$valideta %||% is.finite)(eta), (family$validmu %||% is.finite)(mu))
    deviances <- if (isTRUE(valid)) row_deviances(family, y, mu, weights) else NaN
    list(y = y, weights = weights, mu = mu, deviances = deviances)
  }
  list(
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
    update = if (estimates) {
      function(scale) {
        blocks <- mget(names(seen)[order(as.double(names(seen)))], seen)
        estimate_theta(family, response, unlist(blocks, use.names = FALSE), scale)
      }
    }
  )
}

# Maximises the likelihood, the saturated one less deviance / (2 scale), over the family's
# parameters.
estimate_theta <- function(family, response, mu, scale) {
  used <- response$weights > 0
  y <- response$y[used]
  mu <- mu[used]
  weights <- response$weights[used]
  saturated <- function(theta) family$ls(y, weights, theta, scale)
  loss <- function(theta) {
    sum(family$dev.resids(y, mu, weights, theta)) / (2 * scale) - saturated(theta)$ls
  }
  gradient <- function(theta) {
    slopes <- colSums(as.matrix(family$Dd(y, mu, theta, weights, 1)$Dth))
    slopes / (2 * scale) - saturated(theta)$lsth1[seq_along(theta)]
  }
  # The bounds keep a parameter that runs to infinity from overflowing on the way.
  start <- family$getTheta()
  best <- stats::nlminb(start, loss, gradient, lower = start - 4, upper = start + 4)
  family$putTheta(best$par)
}

# What an extended family reports in its own way.
finish_extended <- function(fit, intercept) {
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
