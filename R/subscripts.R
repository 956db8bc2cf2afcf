# Turns R's subscripts into the axes of src/bindings/indexing.cpp. An axis is a list of its
# `positions`, on the host or the device, and their `names`.

# Base R does the work on a stand-in that holds its own positions, except in the common cases.
resolve_axis <- function(index, extent, names, strict) {
  if (is_device(index)) {
    if (type_of(index) == "logical" && length(index) == extent && is.null(names)) {
      return(list(positions = .Call(C_positions_of, index, TRUE)))
    }
    index <- d_getVector(index)
  }
  if (!is_plain_positions(index, extent)) {
    index <- blaming("The subscript is not valid", {
      stand_in <- stats::setNames(seq_len(extent), names)
      if (strict) matrix(stand_in, dimnames = list(names, NULL))[index, 1] else stand_in[c(index)]
    })
    if (!strict) {
      return(list(positions = as.vector(index), names = names(index)))
    }
  }
  list(positions = as.vector(index), names = names[index])
}

is_plain_positions <- function(index, extent) {
  plain <- all(is.numeric(index), !is.object(index), length(index) > 0) && !anyNA(index)
  plain && min(index) >= 1 && max(index) <= extent && is_whole(index)
}

# `subscripts` has an element for each dimension, which is the empty symbol for all of it.
resolve_axes <- function(x, subscripts) {
  if (length(subscripts) != length(x@shape)) {
    abort("argument", "`x` has {length(x@shape)} dimension{?s}, not {length(subscripts)}.")
  }
  labels <- all_labels(x)
  lapply(seq_along(subscripts), function(k) {
    if (is.symbol(subscripts[[k]])) {
      list(positions = seq_len(x@shape[k]), names = labels[[k]])
    } else {
      resolve_axis(subscripts[[k]], x@shape[k], labels[[k]], strict = TRUE)
    }
  })
}

# A single subscript counts through all the elements, unless it is a matrix of coordinates.
resolve_elements <- function(x, index) {
  coordinates <- length(x@shape) > 1 && length(dim(index)) == 2 && ncol(index) == length(x@shape) &&
    type_of(index) != "logical"
  if (!coordinates) {
    return(resolve_axis(index, length(x), names(x), strict = FALSE))
  }
  index <- on_host(index)
  if (is.numeric(index)) {
    if (any(index < 0, na.rm = TRUE)) {
      abort("argument", "A matrix subscript must not have negative values.")
    }
    index <- index[rowSums(trunc(index) == 0, na.rm = TRUE) == 0, , drop = FALSE]
  }
  axes <- resolve_axes(x, lapply(seq_len(ncol(index)), function(k) index[, k]))
  steps <- cumprod(c(1, x@shape))[seq_along(axes)]
  list(
    positions = 1 + Reduce(`+`, Map(function(axis, step) (axis$positions - 1) * step, axes, steps))
  )
}

# The positions of the rows, and of the columns that the later dimensions make up together.
rows_and_columns <- function(x, axes) {
  positions <- lapply(axes, `[[`, "positions")
  columns <- positions[[2]]
  for (k in seq_along(positions)[-(1:2)]) {
    columns <- c(
      outer(on_host(columns), (on_host(positions[[k]]) - 1) * prod(x@shape[2:(k - 1)]), `+`)
    )
  }
  list(positions[[1]], columns)
}

run <- function(first, count, step = 1) as.double(c(first, count, step))

core_axis <- function(positions, x) {
  if (is_device(positions) || is.null(positions)) {
    positions
  } else if (length(positions) > 0 && !anyNA(positions) && is_consecutive(positions)) {
    run(positions[1], length(positions))
  } else {
    .Call(C_set_array, positions, if (is.double(positions)) "double" else "integer", 1L, x)
  }
}

# A new matrix; or a column of elements if `cols` is NULL.
gather <- function(x, rows, cols = NULL) .Call(C_gather, x, core_axis(rows, x), core_axis(cols, x))

# The subscripts of the calling method, with the empty symbol for each one that is left out.
subscripts_of <- function(frame, count) {
  names <- c("i", "j", paste0("..", seq_len(max(count - 2, 0))))[seq_len(count)]
  lapply(names, function(name) {
    if (eval(call("missing", as.name(name)), frame)) substitute() else eval(as.name(name), frame)
  })
}
