#' Element-wise functions of device objects
#'
#' These follow base R in their values, types, dimensions, names and recycling. They give no warning
#' when they make `NaN` or an integer overflows to `NA`. Floats are computed in double precision and
#' then rounded.
#'
#' * The [Ops] and [Math] groups, [is.na()], [is.nan()], [is.finite()], [is.infinite()] and
#'   [ifelse()].
#' * [plogis()], [qlogis()], [dnorm()] and [pnorm()] of a device object.
#' * `d_pmin()` and `d_pmax()`. Base [pmin()] and [pmax()] work too, but pass through the host, and
#'   return an R object if their first argument is one.
#'
#' @param ... Device objects and numeric or logical R objects, with at least one of the first kind.
#' @param na.rm `TRUE` to pass over missing values.
#' @return A new device object.
#' @examples
#' x <- d_setMatrix(matrix(c(-2, 0.5, NA, 3), 2))
#' plogis(2 * x + c(1, 0))
#' d_pmax(x, 0, na.rm = TRUE)
#' d_pmin(x, 1)
#' @name device-elementwise
#' @aliases plogis,d_array-method qlogis,d_array-method dnorm,d_array-method pnorm,d_array-method
#'   ifelse,d_array-method Ops,d_array,d_array-method Ops,d_array,ANY-method
#'   Ops,ANY,d_array-method
#' @importFrom stats dnorm plogis pnorm qlogis
#' @exportMethod Ops plogis qlogis dnorm pnorm ifelse
NULL

binary <- function(name, x, y) .Call(C_elementwise, name, x, y)

unary <- function(name, x) .Call(C_elementwise, name, x, 0L)

set_binary_method("Ops", function(e1, e2) {
  name <- .Generic # nolint: object_usage_linter.
  if (!missing(e2)) {
    return(.Call(C_elementwise, name, e1, e2))
  }
  if (name == "+") binary("*", e1, 1L) else unary(if (name == "-") "negate" else name, e1)
})

#' @export
`!.d_array` <- function(x) unary("!", x)

#' @export
Math.d_array <- function(x, ...) {
  name <- .Generic # nolint: object_usage_linter.
  switch(name,
    log = logarithm(x, ...),
    round = rounded(name, x, 0, ...),
    signif = rounded(name, x, 6, ...),
    cumsum = .Call(C_scan, "sum", x),
    cummin = .Call(C_scan, "min", x),
    cummax = .Call(C_scan, "max", x),
    cumprod = running_product(x),
    .Call(C_elementwise, name, x, 0L)
  )
}

logarithm <- function(x, base = NULL) {
  if (is.null(base)) {
    unary("log", x)
  } else if (is_number(base) && base %in% c(2, 10)) {
    unary(paste0("log", base), x)
  } else {
    log(x) / log(base)
  }
}

rounded <- function(name, x, default, digits = default) {
  small <- is_number(digits) && abs(digits) < 1000
  binary(name, x, if (small) as.integer(floor(digits + 0.5)) else digits)
}

#' @export
is.na.d_array <- function(x) unary("is.na", x)

#' @export
is.nan.d_array <- function(x) unary("is.nan", x)

#' @export
is.finite.d_array <- function(x) unary("is.finite", x)

#' @export
is.infinite.d_array <- function(x) unary("is.infinite", x)

# nolint start: object_name_linter.

#' @rdname device-elementwise
#' @export
d_pmin <- function(..., na.rm = FALSE) {
  .Call(C_parallel_extreme, if (check_flag(na.rm)) "pmin_present" else "pmin", list(...))
}

#' @rdname device-elementwise
#' @export
d_pmax <- function(..., na.rm = FALSE) {
  .Call(C_parallel_extreme, if (check_flag(na.rm)) "pmax_present" else "pmax", list(...))
}

standardised <- function(x, location, scale) {
  if (!identical(location, 0)) {
    x <- x - location
  }
  if (identical(scale, 1)) x else x / check_spread(scale)
}

check_spread <- function(scale) {
  refuse_option(any(scale <= 0, na.rm = TRUE), "A scale that is not positive")
  scale
}

probability <- function(name, z, lower.tail, log.p) {
  unary(
    if (check_flag(log.p)) paste0("log_", name) else name, if (check_flag(lower.tail)) z else -z
  )
}

setMethod("plogis", "d_array", function(q, location = 0, scale = 1, lower.tail = TRUE,
                                        log.p = FALSE) {
  if (nargs() == 1) {
    return(unary("logistic", q))
  }
  probability("logistic", standardised(q, location, scale), lower.tail, log.p)
})

setMethod("pnorm", "d_array", function(q, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
  if (nargs() == 1) {
    return(unary("normal", q))
  }
  probability("normal", standardised(q, mean, sd), lower.tail, log.p)
})

setMethod("qlogis", "d_array", function(p, location = 0, scale = 1, lower.tail = TRUE,
                                        log.p = FALSE) {
  z <- if (check_flag(log.p)) p - log(-expm1(p)) else unary("logit", p)
  scale <- if (check_flag(lower.tail)) check_spread(scale) else -check_spread(scale)
  if (identical(location, 0) && identical(scale, 1)) z else z * scale + location
})

# nolint end

setMethod("dnorm", "d_array", function(x, mean = 0, sd = 1, log = FALSE) {
  z <- standardised(x, mean, sd)
  if (check_flag(log)) {
    unary("log_bell", z) - base::log(sd)
  } else {
    standardised(unary("bell", z), 0, sd)
  }
})

setMethod("ifelse", "d_array", function(test, yes, no) .Call(C_if_else, as_logical(test), yes, no))
