#' Covariance functions of distance
#'
#' `d_covariance()` describes a covariance function, and such functions add with `+`. `d_cov()`
#' evaluates one. At a distance `d > 0` it is `psill` times a correlation of `h = d / range`:
#'
#' | `model` | Correlation | `shape` | In `gstat::vgm()` |
#' | --- | --- | --- | --- |
#' | `"exponential"` | `exp(-h)` | | `"Exp"` |
#' | `"gaussian"` | `exp(-h^2)` | | `"Gau"` |
#' | `"powered_exponential"` | `exp(-h^s)` | Up to 2 | `"Exc"` |
#' | `"matern"` | `2^(1 - s) / gamma(s) * h^s * besselK(h, s)` | Over 1e-6, to 1e12 | `"Mat"` |
#' | `"spherical"` | `1 - 1.5 * h + 0.5 * h^3`, and 0 from `h = 1` | | `"Sph"` |
#' | `"rational_quadratic"` | `(1 + h^2 / (2 * s))^-s` | Any | |
#' | `"periodic"` | `cos(2 * pi * h)` | | `"Per"` |
#'
#' The periodic model is valid in one dimension, and the spherical one in up to three.
#'
#' @param model A string from the table.
#' @param psill,nugget,error Numbers of at least 0. The `nugget` is variation of the process on a
#'   scale below all distances, so it is shared by sites that coincide. `error` is the variance of
#'   the measurement errors, which are independent and are not predicted.
#' @param range A positive number.
#' @param shape A positive number, `s` in the table, for the three models that have one.
#' @param distances Numbers of at least 0, in R or on the device, or a [dist()] object. `NA` gives
#'   `NA`. A square matrix with a diagonal of zeros gets `error` added on that diagonal.
#' @param covariance A result of `d_covariance()`.
#' @return An object of class `d_covariance`, which holds only numbers. `d_cov()` returns a device
#'   object in the shape of `distances`.
#' @seealso [d_krige()]
#' @examples
#' model <- d_covariance("matern", 2, 0.5, shape = 1.2) + d_covariance("spherical", error = 0.1)
#' model
#' d_cov(d_dist(c(0, 0.3, 1)), model)
#' @export
d_covariance <- function(model, psill = 1, range = 1, shape, nugget = 0, error = 0) {
  match_choice(model, covariance_models)
  if (missing(shape) == model %in% names(shape_bounds)) {
    abort("argument", "The {model} model {if (missing(shape)) 'needs a' else 'has no'} `shape`.")
  }
  covariance <- list(
    model = model, psill = check_number(psill), range = check_number(range),
    shape = if (missing(shape)) 0 else check_number(shape), nugget = check_number(nugget),
    error = check_number(error)
  )
  check_covariance(structure(covariance, class = "d_covariance"))
}

# In the order of the enum in src/kernels/covariance.h.
covariance_models <- c(
  "exponential", "gaussian", "powered_exponential", "matern", "spherical", "rational_quadratic",
  "periodic"
)

shape_bounds <- list(
  powered_exponential = c(0, 2), matern = c(1e-6, 1e12), rational_quadratic = c(0, Inf)
)

most_dimensions <- c(periodic = 1, spherical = 3)

# Users may have changed the fields.
check_covariance <- function(covariance) {
  models <- if (inherits(covariance, "d_covariance")) covariance$model
  if (length(models) == 0 || !all(models %in% covariance_models)) {
    abort_expecting("covariance", "a result of `d_covariance()`", covariance)
  }
  for (name in c("psill", "range", "shape")) {
    check_parameter(covariance[[name]], length(models), name)
  }
  for (name in c("nugget", "error")) {
    check_parameter(covariance[[name]], 1, name)
  }
  for (k in which(models %in% names(shape_bounds))) {
    check_shape(covariance$shape[k], shape_bounds[[models[k]]])
  }
  check_number(sum(covariance$psill, covariance$nugget, covariance$error), "psill + nugget + error")
  covariance
}

check_parameter <- function(values, count, name) {
  least <- min(check_numbers(values, count, name))
  if (least < 0 || (least == 0 && name == "range")) {
    abort_expecting(name, if (name == "range") "positive" else "at least 0", least)
  }
}

check_shape <- function(shape, bounds) {
  if (shape <= bounds[1] || shape > bounds[2]) {
    abort("argument", "`shape` must be above {bounds[1]} and at most {bounds[2]}, not {shape}.")
  }
}

# For the core. The number of dimensions is NULL where only distances are known.
coded_covariance <- function(covariance, dimensions = NULL) {
  models <- check_covariance(covariance)$model
  for (model in models[which(most_dimensions[models] < dimensions %||% 0)]) {
    abort(
      "argument", "The {model} model is a covariance in at most {most_dimensions[[model]]}",
      "dimension{?s}, and the sites have {dimensions}."
    )
  }
  covariance$model <- match(models, covariance_models)
  covariance
}

#' @export
`+.d_covariance` <- function(e1, e2) {
  total <- check_covariance(e1)
  each <- c("model", "psill", "range", "shape")
  total[each] <- Map(c, e1[each], check_covariance(e2)[each])
  total$nugget <- e1$nugget + e2$nugget
  total$error <- e1$error + e2$error
  total
}

#' @export
print.d_covariance <- function(x, ...) {
  writeLines(paste0("<d_covariance, nugget ", format(x$nugget), ", error ", format(x$error), ">"))
  shape <- replace(x$shape, x$shape == 0, NA)
  print(data.frame(x[c("model", "psill", "range")], shape), row.names = FALSE, ...)
  invisible(x)
}

#' @rdname d_covariance
#' @export
d_cov <- function(distances, covariance) {
  covariance <- coded_covariance(covariance)
  distances <- place_distances(distances, if (is_device(distances)) distances else d_zeros(0))
  if (any(distances < 0, na.rm = TRUE)) {
    abort("argument", "`distances` must not be negative.")
  }
  shape <- dim(distances)
  with_error <- covariance$error > 0 && length(shape) == 2 && shape[1] == shape[2] &&
    isTRUE(all(diag(distances) == 0))
  .Call(C_gp_covariances, distances, covariance, with_error)
}
