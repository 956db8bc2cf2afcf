#' Device vectors, matrices and arrays
#'
#' [d_setVector()], [d_setMatrix()] and [d_setArray()] return objects of the S4 class `d_array`, or
#' of its subclasses `d_vector` and `d_matrix`. The values lie in the memory of the back end where
#' the object was made, until R collects the object or [d_free()] releases it.
#'
#' An object is a reference. R's operators never change their arguments, but a `d_` BLAS routine
#' writes into its output operand, and every copy of that reference sees the change.
#'
#' [dim()], [length()], [dimnames()] and [names()] answer without touching the device. [print()] and
#' [str()] download only the first few values.
#'
#' [all.equal()] compares the values. [identical()] is `TRUE` only for the same reference.
#'
#' @section Saving and sending:
#' [saveRDS()], [save()] and the clusters of the parallel package store an object's current values.
#' A loaded object moves to the current back end at its first use, so a file from a GPU opens
#' without one. A [view][d_view] is stored with all of its parent, and still shares memory with a
#' parent that is stored in the same call. The slots are internal.
#'
#' A forked process, as in [parallel::mclapply()], cannot use its parent's GPU. It works on the CPU,
#' and an inherited GPU object is an error there.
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
#            identical() tells loaded objects apart, whose pointers are all null. Its parent is
#            the namespace, which R therefore loads with the object.
#   shape    the length or the dimensions
#   layout   the offset of the first element, the distance between columns, and 1 for a view
#   labels   the dimnames, a vector's names in a list, or an empty list
setClass(
  "d_array",
  slots = c(storage = "environment", shape = "numeric", layout = "numeric", labels = "list")
)
setClass("d_vector", contains = "d_array")
setClass("d_matrix", contains = "d_array")

# Makes `method` serve a function whenever either of its first two arguments is a device object.
set_binary_method <- function(name, method, where = topenv(parent.frame())) {
  for (signature in list(c("d_array", "ANY"), c("ANY", "d_array"), c("d_array", "d_array"))) {
    setMethod(name, signature, method, where = where)
  }
}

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

#' @method all.equal d_array
#' @export
all.equal.d_array <- function(target, current, ...) {
  all.equal(d_getArray(target), on_host(current), ...)
}
