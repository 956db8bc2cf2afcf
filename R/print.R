# Printing downloads only a corner of the object.

setMethod("show", "d_array", function(object) invisible(print.d_array(object)))

#' @export
print.d_array <- function(x, ...) {
  about <- .Call(C_describe_array, x)
  writeLines(array_heading(x, about))
  if (!is.null(about) && length(x) > 0) {
    is_vector <- length(x@shape) == 1
    values <- corner(x, if (is_vector) 10 else 6, 6)
    print(if (is_vector) values[, 1] else values, ...)
    if (length(values) < length(x)) {
      cat("... and", format_count(length(x) - length(values)), "more values\n")
    }
  }
  invisible(x)
}

#' @importFrom utils str
#' @export
str.d_array <- function(object, ...) {
  about <- .Call(C_describe_array, object)
  values <- NULL
  if (!is.null(about) && length(object) > 0) {
    values <- utils::head(as.vector(corner(object, 5, 5)), 5)
    values <- c(format(values, digits = 3, trim = TRUE), if (length(object) > 5) "...")
  }
  writeLines(paste(c("", array_heading(object, about), values), collapse = " "))
}

format_count <- function(x) format(x, big.mark = ",", scientific = FALSE, trim = TRUE)

format_shape <- function(x) paste(format_count(x@shape), collapse = " x ")

# `details` are read only if the object still has its memory, which `about` describes.
heading <- function(title, about, details) {
  state <- if (is.null(about)) "released by d_free()" else paste0(details, "on ", about$place)
  paste0("<", title, ", ", state, ">")
}

array_heading <- function(x, about) {
  title <- paste(class(x), format_shape(x))
  heading(title, about, paste0(about$type, ", ", if (about$view) "view "))
}

# The top left of a vector, a matrix or an array's first matrix, as an R matrix.
corner <- function(x, rows, cols) {
  shape <- pmin(c(x@shape, 1)[1:2], c(rows, cols))
  d_getMatrix(block_of(x, list(seq_len(shape[1]), seq_len(shape[2]))))
}
