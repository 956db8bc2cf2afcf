#' Device vectors, matrices and arrays
#'
#' [d_setVector()] and [d_setMatrix()] return objects of the S4 classes `d_vector` and `d_matrix`,
#' which extend `d_array`. The values lie in the memory of the back end where the object was made,
#' and are released when R collects the object.
#'
#' An object is a reference. R's operators never change their arguments, but a `d_` BLAS routine
#' writes into its output operand, and every copy of that reference sees the change.
#'
#' [dim()], [length()], [dimnames()] and [names()] answer without touching the device. [print()] and
#' [str()] download only the first few values.
#'
#' The slots are internal.
#'
#' @examples
#' x <- d_setMatrix(matrix(1:6, 2))
#' dim(x)
#' x
#' @name d_array-class
#' @aliases d_vector-class d_matrix-class show,d_array-method
#' @exportClass d_array d_vector d_matrix
NULL

# The slots are part of the stored format, with the pointer that src/bindings/storage.h describes.
#   storage  holds the external pointer as `pointer`. Views share it. It is an environment so that
#            identical() tells loaded objects apart, whose pointers are all null.
#   shape    the length or the dimensions
#   layout   the offset of the first element and the distance between columns, in elements
#   labels   the dimnames, a vector's names in a list, or an empty list
setClass(
  "d_array",
  slots = c(storage = "environment", shape = "numeric", layout = "numeric", labels = "list")
)
setClass("d_vector", contains = "d_array")
setClass("d_matrix", contains = "d_array")

is_device <- function(x) isS4(x) && inherits(x, "d_array")

check_device <- function(x, name = deparse(substitute(x))) {
  if (!is_device(x)) {
    abort_expecting(name, "a device object", x)
  }
  x
}

# R counts in integers where it can.
as_sizes <- function(x) if (all(x <= .Machine$integer.max)) as.integer(x) else x

#' @export
dim.d_array <- function(x) if (length(x@shape) > 1) as_sizes(x@shape)

#' @export
length.d_array <- function(x) as_sizes(prod(x@shape))

#' @export
dimnames.d_array <- function(x) if (length(x@shape) > 1 && length(x@labels) > 0) x@labels

#' @export
names.d_array <- function(x) if (length(x@shape) == 1 && length(x@labels) > 0) x@labels[[1]]

# Dimnames without any name are none.
as_labels <- function(labels) if (all(vapply(labels, is.null, TRUE))) list() else labels
