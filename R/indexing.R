#' Parts and shapes of device objects
#'
#' These follow base R, and return a new object: none changes its argument or shares its memory.
#' [d_view()] gives a block without a copy.
#'
#' * `[`, `[<-` and `[[`, with positive, negative, logical, character and matrix subscripts, on the
#'   host or the device. A single element comes back as an R number unless `drop = FALSE`, and so it
#'   does from [drop()]. `[<-` copies the whole object, and cannot add names.
#' * [t()], [diag()], `diag<-`, [cbind()], [rbind()], [c()], [rep()], [head()] and [tail()]. For
#'   `c()` the first argument must be a device object; otherwise R returns a list.
#' * `dim<-`, `dimnames<-` and `names<-`.
#' * [as.matrix()], [as.array()], [as.vector()], [as.numeric()], [as.integer()], [as.logical()] and
#'   [as.data.frame()] download. [all.equal()] and [isSymmetric()] compare on the host.
#'
#' @examples
#' x <- d_setMatrix(as.matrix(cars))
#' x[x[, "speed"] > 23, ]
#' x[x > 100] <- NA
#' as.matrix(tail(cbind(x, ratio = x[, 2] / x[, 1]), 3))
#' @name device-indexing
#' @aliases diag,d_array-method diag<-,d_array-method drop,d_array-method
#' @exportMethod diag "diag<-" drop
NULL

#' @export
`[.d_array` <- function(x, i, j, ..., drop = TRUE) {
  subscripts <- subscripts_of(environment(), nargs() - 1 - !missing(drop))
  result <- if (length(subscripts) > 1) {
    axes <- resolve_axes(x, subscripts)
    positions <- rows_and_columns(x, axes)
    labels <- stats::setNames(
      lapply(axes, function(axis) if (length(axis$names) > 0) axis$names), names(x@labels)
    )
    extents <- vapply(axes, function(axis) as.double(length(axis$positions)), 0)
    shaped(gather(x, positions[[1]], positions[[2]]), extents, labels)
  } else if (length(subscripts) == 0 || is.symbol(subscripts[[1]])) {
    return(d_clone(x))
  } else {
    axis <- resolve_elements(x, subscripts[[1]])
    shaped(gather(x, axis$positions), length(axis$positions), list(axis$names))
  }
  if (check_flag(drop)) {
    result <- dropped(result)
  }
  # Base pmin() and pmax() assign these elements into an R vector, which takes no device object.
  caller <- sys.function(sys.parent())
  if (identical(caller, base::pmin) || identical(caller, base::pmax)) on_host(result) else result
}

#' @export
`[[.d_array` <- function(x, ...) {
  value <- x[...]
  if (length(value) != 1 || (...length() == 1 && is_beyond(x, ..1))) {
    abort("argument", "`[[` must select exactly one element that exists.")
  }
  unname(value)
}

is_beyond <- function(x, index) is.na(resolve_elements(x, index)$positions[1])

dropped <- function(fresh) {
  if (length(fresh) == 1) {
    return(base::drop(d_getArray(fresh)))
  }
  kept <- fresh@shape != 1
  if (all(kept)) fresh else shaped(fresh, fresh@shape[kept], all_labels(fresh)[kept])
}

setMethod("drop", "d_array", function(x) dropped(d_clone(x)))

#' @export
`[<-.d_array` <- function(x, i, j, ..., value) {
  subscripts <- subscripts_of(environment(), nargs() - 2)
  value <- beside(value %||% logical(), x, "value")
  result <- d_clone(x, widest_type(list(x, value)))
  if (length(subscripts) > 1) {
    positions <- rows_and_columns(x, resolve_axes(x, subscripts))
  } else if (length(subscripts) == 0 || is.symbol(subscripts[[1]])) {
    positions <- list(seq_len(length(x)), NULL)
  } else {
    result <- lengthened(result, subscripts[[1]])
    positions <- list(resolve_elements(result, subscripts[[1]])$positions, NULL)
  }
  check_replacement(positions, value)
  assign_last(result, positions[[1]], positions[[2]], value)
}

#' @export
`[[<-.d_array` <- function(x, ..., value) {
  if (length(value) != 1 || any(lengths(list(...)) != 1)) {
    abort("argument", "`[[<-` must replace exactly one element.")
  }
  x[...] <- value
  x
}

# As in base R, a subscript beyond the end makes a longer vector.
lengthened <- function(fresh, index) {
  refuse_option(
    is.character(index) && is.null(dim(index)) && !all(index %in% names(fresh)), "Adding a name"
  )
  size <- if (type_of(index) == "logical") {
    length(index)
  } else if (is.numeric(index)) {
    floor(max(index, 0, na.rm = TRUE))
  }
  coordinates <- length(dim(index)) == 2 && ncol(index) == length(dim(fresh))
  if (!isTRUE(size > length(fresh)) || coordinates) {
    return(fresh)
  }
  names <- if (!is.null(names(fresh))) c(names(fresh), character(size - length(fresh)))
  shaped(gather(fresh, seq_len(size)), size, list(names))
}

check_replacement <- function(positions, value) {
  count <- prod(vapply(Filter(Negate(is.null), positions), function(x) as.double(length(x)), 0))
  if (length(value) == 1) {
    return()
  }
  if (any(vapply(positions, anyNA, TRUE))) {
    abort("argument", "A subscript may have missing values only if `value` is a single number.")
  }
  if (count > 0 && (length(value) == 0 || count %% length(value) != 0)) {
    text <- "The {count} places to fill are not a multiple of the {length(value)} in `value`."
    if (length(value) > 0 && is.null(positions[[2]])) warn(text) else abort("argument", text)
  }
}

# Of several writes to one element only the last may run, since a GPU runs them in any order.
assign_last <- function(fresh, rows, cols, value) {
  repeats <- function(x) {
    !is_device(x) && !isFALSE(is.unsorted(x, strictly = TRUE)) && anyDuplicated(x) > 0
  }
  if (repeats(rows) || repeats(cols)) {
    last <- function(x) which(!duplicated(on_host(x) %||% 1, fromLast = TRUE))
    taken <- outer(last(rows), (last(cols) - 1) * length(rows), `+`)
    value <- gather(value, c(taken - 1) %% length(value) + 1)
    rows <- on_host(rows)[last(rows)]
    cols <- on_host(cols)[last(cols)]
  }
  .Call(C_scatter, fresh, core_axis(rows, fresh), core_axis(cols, fresh), value)
}

diagonal_run <- function(shape) run(1, min(shape), shape[1] + 1)

diagonal_matrix <- function(x, rows, cols) {
  if (length(x) == 1 && is.null(c(rows, cols))) {
    return(beside(diag(d_getVector(x)), x))
  }
  rows <- check_count(rows %||% length(x), "nrow")
  shape <- c(rows, check_count(cols %||% rows, "ncol"))
  .Call(C_scatter, allocate_beside(x, shape, cleared = TRUE), diagonal_run(shape), NULL, x)
}

setMethod("diag", "d_array", function(x = 1, nrow, ncol, names = TRUE) {
  if (length(x@shape) == 1) {
    return(diagonal_matrix(x, if (!missing(nrow)) nrow, if (!missing(ncol)) ncol))
  }
  shape <- matrix_shape(x)
  if (!missing(nrow) || !missing(ncol)) {
    abort("argument", "`nrow` and `ncol` cannot be given if `x` is a matrix.")
  }
  labels <- lapply(all_labels(x), `[`, seq_len(min(shape)))
  named <- check_flag(names) && identical(labels[[1]], labels[[2]])
  shaped(.Call(C_gather, x, diagonal_run(shape), NULL), min(shape), labels[1][named])
})

setMethod("diag<-", "d_array", function(x, value) {
  if (length(x@shape) != 2) {
    abort("argument", "`x` must be a matrix.")
  }
  value <- beside(value, x, "value")
  if (!length(value) %in% c(1, min(x@shape))) {
    abort("argument", "`value` must have 1 or {min(x@shape)} elements, not {length(value)}.")
  }
  .Call(C_scatter, d_clone(x, widest_type(list(x, value))), diagonal_run(x@shape), NULL, value)
})
