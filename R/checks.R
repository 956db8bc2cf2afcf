# Argument checks. Each returns its argument in the form that the package works with.

abort_expecting <- function(name, expected, x) {
  abort("argument", "`{name}` must be {expected}, not {describe(x)}.")
}

is_number <- function(x) is.numeric(x) && !isS4(x) && length(x) == 1 && !is.na(x)

is_whole <- function(x) is.integer(x) || all(is.finite(x) & x == trunc(x))

check_flag <- function(x, name = deparse(substitute(x))) {
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
    abort_expecting(name, "TRUE or FALSE", x)
  }
  x
}

check_number <- function(x, name = deparse(substitute(x)), positive = FALSE) {
  if (!is_number(x) || !is.finite(x) || (positive && x <= 0)) {
    abort_expecting(name, if (positive) "a positive number" else "a finite number", x)
  }
  as.double(x)
}

check_count <- function(x, name = deparse(substitute(x)), min = 0, max = 2^52) {
  if (!is_number(x) || x != trunc(x) || x < min || x > max) {
    unbounded <- missing(max) && !(is_number(x) && x > max)
    bounds <- if (unbounded) paste("of at least", min) else paste("from", min, "to", max)
    abort_expecting(name, paste("a whole number", bounds), x)
  }
  as.double(x)
}

# The position of `x` among the choices.
match_choice <- function(x, choices, name = deparse(substitute(x))) {
  if (!is.character(x) || length(x) != 1 || !x %in% choices) {
    abort_expecting(name, paste("one of", toString(dQuote(choices, FALSE))), x)
  }
  match(x, choices)
}

check_list <- function(x, name = deparse(substitute(x))) {
  if (!is.null(x) && !is.list(x)) {
    abort_expecting(name, "a list", x)
  }
  x
}

check_numbers <- function(x, count, name) {
  if (!is.numeric(x) || isS4(x) || length(x) != count || !all(is.finite(x))) {
    abort_expecting(name, paste("a finite numeric vector of length", count), x)
  }
  as.double(x)
}

# Of a device object or R data. The stored values of a sparse matrix have no `rows`.
check_all_finite <- function(x, name, rows = TRUE) {
  finite <- is.finite(x)
  if (!all(finite)) {
    first <- match(FALSE, as.vector(finite))
    row <- if (rows) paste(" in row", format_count((first - 1) %% NROW(x) + 1))
    abort("argument", paste0("`{name}` has a missing or infinite value", row, "."))
  }
  x
}

# Of a stored format.
check_version <- function(found, newest, name, kind) {
  if (isTRUE(found > newest)) {
    abort(
      "unsupported", "`{name}` was saved in {kind} format {found}, and this version of gpublas",
      "reads formats up to {newest}. Update gpublas to open it."
    )
  }
}
