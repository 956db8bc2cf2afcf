# Turns what users hold into double, integer or logical vectors, with their dimensions and names.

is_plain <- function(x) (is.numeric(x) || is.logical(x)) && !inherits(x, c("integer64", "d_array"))

# The C++ core calls this and as_storable(), with the value in a list.
as_plain_data <- function(box, name) {
  x <- box[[1]]
  if (is.data.frame(x)) {
    wrong <- which(!vapply(x, is_plain, TRUE))[1]
    if (!is.na(wrong)) {
      abort(
        "argument", "`{name}` must have only numeric or logical columns,",
        "but `{names(x)[wrong]}` is {describe(x[[wrong]])}."
      )
    }
    return(as.matrix(x))
  }
  if (inherits(x, c("Matrix", "d_sparse"))) {
    return(as.matrix(x))
  }
  if (inherits(x, "sparseVector")) {
    return(as.vector(x))
  }
  if (!is_plain(x)) {
    abort_expecting(name, "numeric or logical", x)
  }
  x
}

# Plain data that `type` can hold without a change of value, rounding to float aside.
as_storable <- function(box, type) {
  x <- if (is_device(box[[1]])) d_getArray(box[[1]]) else as_plain_data(box, "x")
  if (type == "integer" && is.double(x)) {
    check_values(x, x == trunc(x) & abs(x) <= .Machine$integer.max, "32-bit integers")
  } else if (type == "logical" && !is.logical(x)) {
    check_values(x, x == 0 | x == 1, "0 and 1")
  } else {
    return(x)
  }
  storage.mode(x) <- type
  x
}

check_values <- function(x, valid, expected) {
  wrong <- which(!valid)[1]
  if (!is.na(wrong)) {
    abort("argument", "`type` holds only {expected}, but element {wrong} of `x` is {x[wrong]}.")
  }
}
