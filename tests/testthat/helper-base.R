# Holds device objects to base R.

to_device <- function(x, type = if (is.double(x)) "double" else typeof(x)) d_setArray(x, type)

to_host <- function(x) {
  if (is.list(x)) {
    x[] <- lapply(x, to_host)
  }
  if (methods::is(x, "d_array")) d_getArray(x) else x
}

# NaN and NA may stand for each other in arithmetic, and dimnames without a name are none.
comparable <- function(x) {
  if (is.array(x) && length(unlist(dimnames(x))) == 0) {
    attr(x, "dimnames") <- NULL
  }
  if (is.double(x)) replace(x, is.nan(x), NA) else x
}

calls_of <- function(names, ...) lapply(names, function(name) as.call(c(as.name(name), list(...))))

# Evaluates each expression on the R objects in `inputs`, and with those that `uploads` names on the
# device. Either both fail, or both give the same values, type and attributes.
expect_like_base <- function(expressions, inputs, uploads = list(names(inputs)),
                             tolerance = 1e-12) {
  caller <- parent.frame()
  attempt <- function(code, values) {
    tryCatch(suppressWarnings(to_host(eval(code, values, caller))), error = identity)
  }
  expected <- lapply(c(expressions), attempt, inputs)
  problems <- character()
  for (chosen in uploads) {
    mixed <- replace(inputs, chosen, lapply(inputs[chosen], to_device))
    found <- Map(disagreement, lapply(c(expressions), attempt, mixed), expected, tolerance)
    for (k in which(lengths(found) > 0)) {
      problems <- c(
        problems, paste0(deparse1(c(expressions)[[k]]), " [", toString(chosen), "]: ", found[k])
      )
    }
    if (!identical(lapply(mixed, to_host), inputs)) {
      problems <- c(problems, "An argument was changed.")
    }
  }
  shapes <- toString(vapply(inputs, shape_text, ""))
  testthat::expect(length(problems) == 0, paste0(problems, " | ", shapes, collapse = "\n"))
}

disagreement <- function(actual, expected, tolerance) {
  messages <- unlist(
    lapply(list(actual, expected), function(x) if (inherits(x, "error")) conditionMessage(x))
  )
  if (length(messages) == 1 || any(grepl("not f[io]u?nd", messages))) {
    return(paste(if (inherits(expected, "error")) "base R fails:" else "fails:", messages[1]))
  }
  if (length(messages) == 0) {
    alike <- all.equal(comparable(actual), comparable(expected), tolerance = tolerance)
    if (!isTRUE(alike) || typeof(actual) != typeof(expected)) {
      toString(c(typeof(actual), typeof(expected), alike))
    }
  }
}

shape_text <- function(x) {
  paste(typeof(x), paste(if (is.null(dim(x))) length(x) else dim(x), collapse = "x"))
}

either_or_both <- list("x", "y", c("x", "y"))

named_matrix <- function(rows, cols) {
  matrix(
    rnorm(rows * cols), rows, cols,
    dimnames = list(r = letters[seq_len(rows)], c = LETTERS[seq_len(cols)])
  )
}
