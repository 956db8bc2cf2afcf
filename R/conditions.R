# The call by which the user entered the package: the outermost of the package's own functions
# among the callers of `frame`. Arguments that are evaluated lazily do not count as callers.
user_call <- function(frame) {
  namespace <- topenv()
  parents <- sys.parents()
  call <- NULL
  while (frame > 0) {
    # The C++ core calls functions by value, and with no record of who called it.
    from_core <- is.function(sys.call(frame)[[1]]) && parents[frame] == 0
    if (!from_core && identical(environment(sys.function(frame)), namespace)) {
      call <- sys.call(frame)
    }
    frame <- if (from_core) frame - 1 else min(parents[frame], frame - 1)
  }
  call
}

signal_error <- function(kind, message, call) {
  stop(
    errorCondition(message, class = paste0("gpublas_error", c(paste0("_", kind), "")), call = call)
  )
}

# `...` are pieces of a cli template. Users' text may enter only through its `{}` fields.
abort <- function(kind, ...) {
  signal_error(kind, format_message(parent.frame(), ...), user_call(sys.nframe()))
}

warn <- function(...) signal_warning(format_message(parent.frame(), ...))

signal_warning <- function(message) {
  force(message)
  warning(warningCondition(message, class = "gpublas_warning", call = user_call(sys.nframe())))
}

format_message <- function(envir, ...) {
  cli::ansi_strip(cli::format_inline(paste(...), .envir = envir))
}

# Runs code of other packages on the user's input, and reports its errors as ours.
blaming <- function(subject, code) {
  call <- user_call(sys.nframe())
  withCallingHandlers(code, error = function(condition) {
    if (!inherits(condition, "gpublas_error")) {
      signal_error("argument", paste0(subject, ": ", conditionMessage(condition)), call)
    }
  })
}

# What was found in place of a valid argument.
describe <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.object(x)) {
    paste0("an object of class <", class(x)[1], ">")
  } else if (is.atomic(x) && length(x) == 1 && is.null(dim(x))) {
    strtrim(deparse1(unname(x), control = NULL), 40)
  } else if (is.atomic(x)) {
    shape <- if (is.null(dim(x))) paste("vector of length", length(x)) else class(x)[1]
    paste(if (is.integer(x)) "an" else "a", typeof(x), shape)
  } else {
    paste0("an object of type <", typeof(x), ">")
  }
}

# The C++ core calls the rest by name.

abort_from_core <- function(kind, message) {
  signal_error(kind, message, user_call(sys.nframe()))
}

warn_from_core <- function(message) signal_warning(message)

describe_boxed <- function(box) describe(box[[1]])
