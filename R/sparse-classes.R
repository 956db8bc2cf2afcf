#' Sparse device objects
#'
#' [d_setSparse()], [d_csr()] and [d_coo()] return objects of the S4 class `d_sparse`: a matrix in
#' one of four formats, a sparse vector, or a batch of CSR matrices. Only a [d_kernel()] can
#' change one in place. They are saved, sent and freed as [dense objects][d_array-class] are, and
#' the slots are internal.
#'
#' [dim()], [length()] and [dimnames()] answer without touching the device. [as.matrix()] and
#' [as.vector()] download all the values, zeros included.
#'
#' An object may have up to 2^31 - 2 rows, columns and stored entries.
#'
#' @examples
#' x <- d_coo(1:3, c(2, 3, 1), c(0.5, 2, 4), c(3, 4))
#' x
#' dim(x)
#' @name d_sparse-class
#' @aliases show,d_sparse-method
#' @exportClass d_sparse
NULL

# The slots are a stored format, whose version is in `version`.
#   format    one of the names of `part_names`
#   parts     dense vectors with those names, and with indices from 0. The rows of a batch's
#             matrices follow each other. BSR blocks are stored by rows.
#   shape     the length or the dimensions
#   labels    as those of a dense object
#   block     the side of BSR's blocks, and otherwise 1
#   operator  see src/bindings/operator.h. It is built from the parts, with all checks, at first use
#             after loading. A vector is one column, and a batch is block diagonal.
setClass("d_sparse", slots = c(
  version = "numeric", format = "character", parts = "list", shape = "numeric", labels = "list",
  block = "numeric", operator = "externalptr"
))

sparse_version <- 1

part_names <- list(
  csr = c("rowptr", "colidx", "values"), csc = c("colptr", "rowidx", "values"),
  coo = c("i", "j", "values"), bsr = c("rowptr", "colidx", "values"), vector = c("i", "values"),
  batch = c("rowptr", "colidx", "values")
)

is_sparse <- function(x) !is.null(attr(x, "operator")) && inherits(x, "d_sparse")

# Makes `method` serve a function whenever either of its first two arguments is sparse.
set_sparse_method <- function(name, method, where = topenv(parent.frame())) {
  for (other in c("ANY", "d_array", "d_sparse")) {
    setMethod(name, c("d_sparse", other), method, where = where)
    setMethod(name, c(other, "d_sparse"), method, where = where)
  }
}

is_by_columns <- function(format) format == "csc" || format == "vector"

sparse_object <- function(format, parts, shape, labels, operator = .Call(C_sparse_pointer),
                          block = 1) {
  methods::new(
    "d_sparse",
    version = sparse_version, format = format, parts = stats::setNames(parts, part_names[[format]]),
    shape = as.double(shape), labels = as_labels(labels), block = block, operator = operator
  )
}

# `x` if it is a sparse object that can be used.
check_sparse <- function(x, name = deparse(substitute(x))) {
  if (!is_sparse(x)) {
    abort_expecting(name, "a sparse device object", x)
  }
  if (!.Call(C_sparse_is_ready, x@operator)) {
    check_stored(x, name)
    .Call(C_sparse_assign, x@operator, rebuild(x))
  }
  x
}

check_stored <- function(x, name) {
  check_version(x@version, sparse_version, name, "sparse")
  rank <- c(csr = 2, csc = 2, coo = 2, bsr = 2, vector = 1, batch = 3)[x@format]
  sound <- identical(x@version, sparse_version) && isTRUE(length(x@shape) == rank) &&
    identical(names(x@parts), part_names[[x@format]]) && all(vapply(x@parts, is_device, TRUE)) &&
    is_number(x@block)
  if (!sound) {
    abort("argument", "`{name}` is damaged: its stored data do not match its description.")
  }
  if (is_released(x)) {
    abort("argument", "`{name}` was released by `d_free()`.")
  }
}

is_released <- function(x) is.null(.Call(C_describe_array, x@parts$values))

operator_of <- function(x) check_sparse(x)@operator

#' @export
dim.d_sparse <- function(x) dim.d_array(x)

#' @export
length.d_sparse <- function(x) length.d_array(x)

#' @export
dimnames.d_sparse <- function(x) dimnames.d_array(x)

#' @export
`dimnames<-.d_sparse` <- function(x, value) {
  result <- with_values(x, NULL)
  result@labels <- as_labels(checked_labels(x, value))
  result
}

setMethod("show", "d_sparse", function(object) invisible(print.d_sparse(object)))

#' @export
print.d_sparse <- function(x, ...) {
  writeLines(sparse_heading(x))
  if (!is_released(x) && length(x) > 0) {
    first <- if (x@format == "batch") x[, , 1] else as_sparse_matrix(x)
    shown <- lapply(pmin(first@shape, c(6, 8)), seq_len)
    print(d_getSparse(first[shown[[1]], shown[[2]], drop = FALSE]), ...)
  }
  invisible(x)
}

#' @export
str.d_sparse <- function(object, ...) writeLines(paste("", sparse_heading(object)))

sparse_heading <- function(x) {
  about <- .Call(C_describe_array, x@parts$values)
  title <- paste("d_sparse", x@format, format_shape(x))
  heading(title, about, paste0(format_count(d_nnz(x)), " stored, ", about$type, ", "))
}

#' @export
as.matrix.d_sparse <- function(x, ...) as.matrix(densified(x))

#' @export
as.array.d_sparse <- function(x, ...) as.array(densified(x))

#' @export
as.vector.d_sparse <- function(x, mode = "any") as.vector(densified(x), mode)

#' @export
as.double.d_sparse <- function(x, ...) as.double(densified(x))

#' @method all.equal d_sparse
#' @export
all.equal.d_sparse <- function(target, current, ...) {
  if (is_device(current)) {
    return(all.equal(on_host(target), on_host(current), ...))
  }
  Matrix::all.equal(
    d_getSparse(target), if (is_sparse(current)) d_getSparse(current) else current, ...
  )
}
