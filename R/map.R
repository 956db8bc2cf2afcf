#' Run an R function as one fused kernel
#'
#' `d_map()` applies a function of scalars to each element, and `d_reduce()` summarises the results
#' without storing them. On a GPU the first call compiles a kernel, which is kept until R ends. The
#' CPU back end runs the same steps on short strips.
#'
#' `f` may use:
#' * Numbers and logical values; its arguments; and single numbers that it finds outside itself.
#'   Changing one of those compiles nothing.
#' * Arithmetic, comparisons, `!`, `&`, `|`, `&&`, `||` and [xor()].
#' * `if`, [ifelse()], `{`, assignments to local names, and [return()].
#' * The [Math] group without the running totals; [min()], [max()], [pmin()] and [pmax()];
#'   [plogis()], [qlogis()], [dnorm()] and [pnorm()] with one argument.
#' * [is.na()], [is.nan()], [is.finite()], [is.infinite()], [as.integer()], [as.double()] and
#'   [as.logical()].
#'
#' Values are R's, without its warnings. A missing condition of `if` gives `NA`, as in `ifelse()`. A
#' choice between two values has the wider of their types. Floats are computed in double precision.
#'
#' @param f An R function of scalars, or one of the functions above.
#' @param ... Its arguments: device objects, or numeric or logical R data. Arrays must have the same
#'   dimensions. A vector is recycled if its length divides the longest.
#' @param op `"sum"`, `"prod"`, `"min"`, `"max"` or `"mean"`.
#' @return `d_map()` returns a device object with the shape and names of the longest argument.
#'   `d_reduce()` returns a double.
#' @examples
#' x <- d_setMatrix(matrix(c(-3, 0.5, NA, 2), 2))
#' delta <- 1
#' d_map(function(r) if (abs(r) <= delta) r^2 / 2 else delta * (abs(r) - delta / 2), x)
#' d_reduce(function(x, w) if (is.na(x)) 0 else w * x, x, w = c(1, 10))
#' @export
d_map <- function(f, ...) run_fused(f, list(...), NULL)

#' @rdname d_map
#' @export
d_reduce <- function(f, ..., op = "sum") run_fused(f, list(...), list(op))

# `summary` is NULL for a map, and otherwise holds `op`. Without `headers`, the result is the source
# that a GPU would compile.
run_fused <- function(f, arguments, summary, headers = process$headers) {
  if (!is.function(f)) {
    abort_expecting("f", "a function", f)
  }
  key <- list(formals(f), if (is.primitive(f)) f else body(f), length(arguments), names(arguments))
  program <- gethash(process$programs, key)
  result <- .Call(C_run_fused, program, environment(f), arguments, summary, headers)
  if (is.null(result)) {
    program <- sethash(process$programs, key, translate(f, length(arguments), names(arguments)))
    result <- .Call(C_run_fused, program, environment(f), arguments, summary, headers)
  }
  result
}

# The C++ core calls this for whatever is not a bare number.
captured_number <- function(name, scope) {
  x <- get0(name, scope)
  if (length(x) != 1 || !is_plain(x)) {
    abort(
      "argument", "`f` uses `{name}`, which must then be a single number, not {describe(x)}.",
      "Pass a vector as an argument."
    )
  }
  unclass(x)
}
