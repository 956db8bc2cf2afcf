# What the methods of R's own functions share.

type_of <- function(x) if (is_device(x)) .Call(C_element_type, x) else typeof(x)

# `x` as a device object in the place of `like`. Real R values take its precision.
beside <- function(x, like, name = "x") .Call(C_place_beside, x, like, name)

# A list of operands as device objects in one place.
together <- function(operands) .Call(C_place_together, operands)

# On the current back end if `x` is NULL.
zeros_beside <- function(x, shape, type = "double") {
  .Call(C_allocate, as.double(shape), type, if (is_sparse(x)) x@parts$values else x, TRUE)
}

real_type <- function(x) if (type_of(x) == "float") "float" else "double"

as_logical <- function(x) if (.Call(C_element_type, x) == "logical") x else x != 0L

on_host <- function(x) {
  if (is_device(x)) d_getArray(x) else if (is_sparse(x)) d_getArray(densified(x)) else x
}

# `fresh` must be a new object that nothing else holds.
shaped <- function(fresh, shape, labels = list()) {
  .Call(
    C_reshape, fresh, as.double(shape),
    as_labels(if (length(shape) == 1) unname(labels) else labels)
  )
}

# A list with the names along each dimension.
all_labels <- function(x) if (length(x@labels) > 0) x@labels else vector("list", length(x@shape))

# The extents of a matrix, or of a vector as one column.
matrix_shape <- function(x, name = deparse(substitute(x))) {
  if (length(x@shape) > 2) {
    abort("argument", "`{name}` must be a matrix, not an array of {length(x@shape)} dimensions.")
  }
  c(x@shape, 1)[1:2]
}

as_column <- function(x, name = deparse(substitute(x))) {
  shape <- matrix_shape(x, name)
  if (length(x@shape) == 2) x else shaped(d_clone(x), shape, list(names(x), NULL))
}

check_square <- function(x, name = deparse(substitute(x))) {
  shape <- matrix_shape(x, name)
  if (shape[1] != shape[2] || shape[1] == 0) {
    abort("argument", "`{name}` must be square and not empty, but it is {shape[1]} x {shape[2]}.")
  }
  shape[1]
}

refuse_option <- function(given, text) {
  if (given) abort("unsupported", "{text} is not supported for device objects.")
}

binary_operators <- c(
  "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "&", "|"
)

# The name of `f` if it is one of R's binary operators, and otherwise `f`.
operator_name <- function(f) {
  if (!is.function(f)) {
    return(f)
  }
  Find(function(name) identical(f, get(name, baseenv())), binary_operators, nomatch = f)
}
