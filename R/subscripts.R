# R's side of src/bindings/subscript.h.

# Stands for a subscript that is left out.
whole <- quote(whole)

# The calling method's subscripts after the second.
later_subscripts <- function(frame, count) {
  lapply(paste0("..", seq_len(count - 2)), function(name) {
    if (eval(call("missing", as.name(name)), frame)) whole else eval(as.name(name), frame)
  })
}

# The C++ core calls the rest by name. A `box` is a list that holds a subscript.

# Base R does the work, on a stand-in that holds its own positions. A `strict` subscript is one of
# several, and must stay in bounds.
resolve_subscript <- function(box, extent, names, strict) {
  index <- on_host(box[[1]])
  index <- blaming("The subscript is not valid", {
    stand_in <- stats::setNames(seq_len(extent), names)
    if (strict) matrix(stand_in, dimnames = list(names, NULL))[index, 1] else stand_in[c(index)]
  })
  list(positions = as.vector(index), names = if (strict) names[index] else names(index))
}

coordinate_positions <- function(x, index) {
  index <- on_host(index)
  if (is.numeric(index)) {
    if (any(index < 0, na.rm = TRUE)) {
      abort("argument", "A matrix subscript must not have negative values.")
    }
    index <- index[rowSums(trunc(index) == 0, na.rm = TRUE) == 0, , drop = FALSE]
  }
  steps <- cumprod(c(1, x@shape))
  positions <- 1
  for (k in seq_along(x@shape)) {
    along <- resolve_subscript(list(index[, k]), x@shape[k], all_labels(x)[[k]], TRUE)$positions
    positions <- positions + (along - 1) * steps[k]
  }
  positions
}

# As in base R, assigning beyond the end makes a longer vector.
lengthened <- function(x, box) {
  index <- box[[1]]
  refuse_option(is.character(index) && !all(index %in% names(x)), "Adding a name")
  size <- if (type_of(index) == "logical") {
    length(index)
  } else if (is.numeric(index)) {
    floor(max(index, 0, na.rm = TRUE))
  }
  if (!isTRUE(size > length(x))) {
    return(x)
  }
  added <- size - length(x)
  names <- if (!is.null(names(x))) c(names(x), character(added))
  shaped(c(x, rep(NA, added), use.names = FALSE), size, list(names))
}

single_value <- function(x) base::drop(d_getArray(x))
