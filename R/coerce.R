#' @name device-indexing
NULL

#' @export
as.matrix.d_array <- function(x, ...) as.matrix(d_getArray(x), ...)

#' @export
as.array.d_array <- function(x, ...) as.array(d_getArray(x), ...)

#' @export
as.data.frame.d_array <- function(x, ...) as.data.frame(d_getArray(x), ...)

#' @export
as.vector.d_array <- function(x, mode = "any") as.vector(d_getVector(x), mode)

#' @export
as.double.d_array <- function(x, ...) as.double(d_getVector(x))

#' @export
as.integer.d_array <- function(x, ...) as.integer(d_getVector(x))

#' @export
as.logical.d_array <- function(x, ...) as.logical(d_getVector(x))

#' @export
as.character.d_array <- function(x, ...) as.character(d_getVector(x))

#' @export
as.list.d_array <- function(x, ...) as.list(d_getVector(x))

# Base pmin(), pmax() and ifelse() ask for this, and expect the shape to stay.
methods::setAs("d_array", "logical", function(from) d_getArray(from != 0L))

#' @export
is.numeric.d_array <- function(x) type_of(x) != "logical"

#' @export
is.matrix.d_array <- function(x) length(x@shape) == 2

#' @export
is.array.d_array <- function(x) length(x@shape) > 1

#' @export
isSymmetric.d_array <- function(object, ...) {
  length(object@shape) == 2 && isSymmetric(d_getArray(object), ...)
}

# R's defaults for these would describe the handle and not its values.

#' @export
summary.d_array <- function(object, ...) summary(d_getArray(object), ...)

#' @export
format.d_array <- function(x, ...) format(d_getArray(x), ...)

#' @export
xtfrm.d_array <- function(x) d_getVector(x)

#' @method lengths d_array
#' @export
lengths.d_array <- function(x, use.names = TRUE) { # nolint: object_name_linter.
  lengths(d_getArray(x), use.names)
}
