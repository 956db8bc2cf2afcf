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
  count <- nargs() - 1 - !missing(drop)
  result <- .Call(
    C_select_part, x, count, if (missing(i)) whole else i, if (missing(j)) whole else j,
    if (count > 2) later_subscripts(environment(), count), drop
  )
  if (count == 1 && is_parallel_extreme(sys.function(sys.parent()))) on_host(result) else result
}

# Base pmin() and pmax() assign selected elements into an R vector, which takes no device object.
is_parallel_extreme <- function(f) identical(f, base::pmin) || identical(f, base::pmax)

#' @export
`[[.d_array` <- function(x, ...) {
  value <- x[...]
  if (length(value) != 1 || (...length() == 1 && is_beyond(x, ..1))) {
    abort("argument", "`[[` must select exactly one element that exists.")
  }
  unname(value)
}

is_beyond <- function(x, index) {
  index <- on_host(index)
  is.null(dim(index)) && is.na(resolve_subscript(list(index), length(x), names(x), FALSE)$positions)
}

setMethod("drop", "d_array", function(x) .Call(C_drop_extents, x))

#' @export
`[<-.d_array` <- function(x, i, j, ..., value) {
  count <- nargs() - 2
  .Call(
    C_replace_part, x, count, if (missing(i)) whole else i, if (missing(j)) whole else j,
    if (count > 2) later_subscripts(environment(), count), value
  )
}

#' @export
`[[<-.d_array` <- function(x, ..., value) {
  if (length(value) != 1 || any(lengths(list(...)) != 1)) {
    abort("argument", "`[[<-` must replace exactly one element.")
  }
  x[...] <- value
  x
}

diagonal_matrix <- function(x, rows, cols) {
  if (length(x) == 1 && is.null(c(rows, cols))) {
    return(beside(blaming("`x` is not a valid size", diag(d_getVector(x))), x))
  }
  rows <- check_count(rows %||% length(x), "nrow")
  zeros <- .Call(C_allocate, c(rows, check_count(cols %||% rows, "ncol")), type_of(x), x, TRUE)
  .Call(C_with_diagonal, zeros, x)
}

setMethod("diag", "d_array", function(x = 1, nrow, ncol, names = TRUE) {
  if (length(x@shape) == 1) {
    return(diagonal_matrix(x, if (!missing(nrow)) nrow, if (!missing(ncol)) ncol))
  }
  if (!missing(nrow) || !missing(ncol)) {
    abort("argument", "`nrow` and `ncol` cannot be given if `x` is a matrix.")
  }
  named_diagonal(.Call(C_diagonal, x), x@labels, names)
})

named_diagonal <- function(fresh, labels, names) {
  if (length(labels) == 0 || !check_flag(names)) {
    return(fresh)
  }
  labels <- lapply(labels, `[`, seq_along(fresh))
  shaped(fresh, fresh@shape, labels[1][identical(labels[[1]], labels[[2]])])
}

setMethod("diag<-", "d_array", function(x, value) {
  if (length(x@shape) != 2) {
    abort("argument", "`x` must be a matrix.")
  }
  value <- beside(value, x, "value")
  if (!length(value) %in% c(1, min(x@shape))) {
    abort("argument", "`value` must have 1 or {min(x@shape)} elements, not {length(value)}.")
  }
  .Call(C_with_diagonal, x, value)
})
