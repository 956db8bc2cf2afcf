# Recognises the families that the C++ core has compiled.

# The order of these two lists is that of the enums in src/kernels/.
distributions <- c(
  "gaussian", "binomial", "poisson", "gamma", "inverse_gaussian", "negative_binomial", "tweedie",
  "beta", "scaled_t", "ordered", "zero_inflated"
)
link_kinds <- c("identity", "log", "logit", "probit", "cloglog", "cauchit", "inverse", "power")

# Calls that make each stock family, named by its distribution.
stock_families <- alist(
  gaussian = stats::gaussian(), binomial = stats::binomial(), poisson = stats::poisson(),
  gamma = stats::Gamma(), inverse_gaussian = stats::inverse.gaussian(),
  binomial = stats::quasibinomial(), poisson = stats::quasipoisson(), gaussian = stats::quasi(),
  binomial = stats::quasi(variance = "mu(1-mu)"), poisson = stats::quasi(variance = "mu"),
  gamma = stats::quasi(variance = "mu^2"), inverse_gaussian = stats::quasi(variance = "mu^3"),
  negative_binomial = mgcv::nb(), negative_binomial = mgcv::negbin(1), tweedie = mgcv::tw(),
  tweedie = mgcv::Tweedie(1.5), beta = mgcv::betar(), scaled_t = mgcv::scat(),
  ordered = mgcv::ocat(R = 3), zero_inflated = mgcv::ziP()
)

is_extended <- function(family) inherits(family, "extended.family")

as_family <- function(family, envir) {
  given <- family
  if (is.character(family) && isTRUE(nzchar(family))) {
    family <- get0(family, envir, mode = "function") %||%
      get0(family, asNamespace("mgcv"), mode = "function")
  }
  if (is.function(family)) {
    family <- blaming("`family` is not valid", family())
  }
  if (inherits(family, "general.family")) {
    abort(
      "unsupported",
      "The family {family$family[1]} needs `mgcv::gam()`: it is not a model of one mean."
    )
  }
  parts <- c(
    "linkfun", "linkinv", "mu.eta", "dev.resids", if (is_extended(family)) "Dd" else "variance"
  )
  if (!inherits(family, "family") || !all(vapply(family[parts], is.function, TRUE))) {
    abort_expecting("family", "a family object, function or name", given)
  }
  family
}

same_code <- function(one, other, parts) {
  code <- function(x) lapply(parts, function(part) if (is.function(x[[part]])) body(x[[part]]))
  identical(code(one), code(other))
}

# The family as the C++ core reads it, or NULL if it must run through its R functions. An object may
# have been edited, so its name proves nothing.
compiled_family <- function(family) {
  parts <- c("variance", "dev.resids", "aic", if (is_extended(family)) c("Dd", "ls", "getTheta"))
  found <- Position(function(call) same_code(family, eval(call), parts), stock_families)
  link <- compiled_link(family)
  if (is.na(found) || is.null(link)) {
    return(NULL)
  }
  name <- names(stock_families)[found]
  parameters <- family_parameters(family, name)
  if (name == "tweedie" && !is_extended(family) && parameters$theta %in% 1:2) {
    return(NULL)
  }
  quasi <- startsWith(family$family, "quasi")
  c(list(name = name, distribution = match(name, distributions), quasi = quasi), link, parameters)
}

compiled_link <- function(family) {
  parts <- c("linkfun", "linkinv", "mu.eta")
  stock <- c(link_kinds[-length(link_kinds)], "sqrt", "1/mu^2")
  named <- isTRUE(family$link %in% stock)
  if (!same_code(family, if (named) stats::make.link(family$link) else stats::power(0.3), parts)) {
    return(NULL)
  }
  kind <- if (named && family$link %in% link_kinds) family$link else "power"
  list(
    link = match(kind, link_kinds), exponent = if (kind == "power") log2(family$linkfun(2)) else 1
  )
}

# As in src/gam/compiled_family.h. An extended family's bounds are its values at infinity.
family_parameters <- function(family, distribution) {
  if (!is_extended(family)) {
    theta <- as.double(switch(distribution,
      negative_binomial = family$getTheta()[1],
      tweedie = log2(family$variance(2))
    ))
    return(list(theta = theta, lower = theta - Inf, upper = theta + Inf, estimated = FALSE))
  }
  theta <- as.double(family$getTheta())
  on.exit(family$putTheta(theta))
  limit <- function(end) {
    family$putTheta(theta + end)
    if (distribution == "ordered") exp(theta + end) else family$getTheta(TRUE)
  }
  list(theta = theta, lower = limit(-Inf), upper = limit(Inf), estimated = family$n.theta > 0)
}

# How mgcv names an extended family once its parameters are known.
fitted_label <- function(family, distribution) {
  opening <- switch(distribution,
    negative_binomial = "Negative Binomial(",
    tweedie = "Tweedie(p=",
    beta = "Beta regression(",
    scaled_t = "Scaled t(",
    ordered = "Ordered Categorical(",
    zero_inflated = "Zero inflated Poisson("
  )
  values <- round(family$getTheta(TRUE), if (distribution == "ordered") 2 else 3)
  if (distribution == "scaled_t" && values[1] > 999) {
    values[1] <- Inf
  }
  paste0(opening, paste(values, collapse = ","), ")")
}

# Minus twice the log likelihood, plus 2 if the family has a scale: what `family$aic` returns.
family_aic <- function(response, rows, scale, deviance) {
  if (is.null(response$compiled)) {
    return(aic_in_r(response, rows$means, scale, deviance))
  }
  if (response$compiled$quasi) {
    return(NA_real_)
  }
  n <- response$observations
  scale_part <- switch(response$compiled$name,
    gaussian = n * (log(2 * pi * deviance / n) + 1) + 2,
    inverse_gaussian = response$total_weight * (log(2 * pi * scale) + 1) + 2,
    gamma = ,
    tweedie = 2,
    0
  )
  scale_part - 2 * rows$log_likelihood
}
