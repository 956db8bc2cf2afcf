# Translates an R function of scalars into steps without branches, for src/bindings/fused.cpp.
#
# A step has a name, and up to three earlier steps as inputs. Both sides of a branch are evaluated,
# and `ifelse` steps choose between what they have assigned. A state is a list of:
#   names     the step that each local name stands for, or NA if only some paths have set it
#   value     the step of the last expression, or NA if it has no value
#   returned  a step that tells whether the function has returned: NULL if never, TRUE if always
#   result    what it returned there

most_steps <- 2000
most_operands <- 150

# With one argument, or two, and the names that the core has for them.
unary_steps <- c(
  stats::setNames(nm = c(
    "!", "abs", "sign", "sqrt", "floor", "ceiling", "trunc", "exp", "expm1", "log", "log1p", "log2",
    "log10", "cos", "sin", "tan", "cospi", "sinpi", "tanpi", "acos", "asin", "atan", "cosh", "sinh",
    "tanh", "acosh", "asinh", "atanh", "gamma", "lgamma", "digamma", "trigamma", "is.na", "is.nan",
    "is.finite", "is.infinite", "as.integer"
  )),
  "-" = "negate", plogis = "logistic", qlogis = "logit", dnorm = "bell", pnorm = "normal"
)
binary_steps <- c(stats::setNames(nm = binary_operators), "&&" = "&", "||" = "|")

extreme_steps <- c(min = "pmin", pmin = "pmin", max = "pmax", pmax = "pmax")

# Functions that are said in terms of those above, or of the core's `ifelse`, `round` and `signif`.
rewrites <- list(
  "(" = function(x) x,
  "+" = function(x) x * 1L,
  xor = function(x, y) (!x) != (!y),
  as.double = function(x) x * 1,
  as.numeric = function(x) x * 1,
  as.logical = function(x) x != 0L,
  log = function(x, base) log(x) / log(base),
  ifelse = function(test, yes, no) ifelse(test, yes, no),
  round = function(x, digits = 0L) round(x, as.integer(floor(digits + 0.5))),
  signif = function(x, digits = 6L) signif(x, as.integer(floor(digits + 0.5)))
)

known_functions <- unique(
  c(names(c(unary_steps, binary_steps, extreme_steps, rewrites)), "if", "{", "<-", "=", "return")
)

# R's own function of that name, or a generic that stands for it.
is_original <- function(found, name) {
  identical(found, get(name, asNamespace("stats"))) || identical(found, get(name, topenv()))
}

refuse_code <- function(code, reason) {
  abort("unsupported", "`f` cannot be translated at `{strtrim(deparse1(code), 80)}`: {reason}.")
}

# `tags` are the names of the arguments, if any has one.
translate <- function(f, count, tags) {
  if (count == 0 || count > most_operands) {
    abort("argument", "`f` must be given 1 to {most_operands} arguments, not {count}.")
  }
  symbols <- lapply(paste0("..", seq_len(count)), as.name)
  call <- as.call(c(quote(f), stats::setNames(symbols, tags)))
  program <- list2env(list(
    steps = list(), scope = environment(f), captured = character(), functions = character(),
    count = count
  ))
  operands <- vapply(seq_len(count), function(k) emit(program, "operand", detail = k), 0L)
  state <- list(names = stats::setNames(as.list(operands), as.character(symbols)))
  own <- Find(function(name) is_original(f, name), known_functions)
  if (is.null(own)) {
    state <- translate_body(f, call, state, program)
  } else {
    program$scope <- asNamespace("stats")
    state <- translate_code(replace(call, 1, list(as.name(own))), state, program)
  }
  result <- leave(state, body(f), program)$result
  if (result != length(program$steps)) {
    emit(program, "ifelse", c(emit(program, "constant", detail = TRUE), result, result))
  }
  labels <- ifelse(nzchar(tags %||% character(count)), tags, as.character(symbols))
  finished(program, labels, own_scope = !is.null(own))
}

# In the order of the core's Field.
finished <- function(program, labels, own_scope) {
  field <- function(k) lapply(program$steps, `[[`, k)
  list(
    steps = unlist(field(1)), inputs = unlist(field(2)), details = field(3),
    operands = c(labels, program$captured), called = program$functions,
    functions = mget(program$functions, program$scope, "function", inherits = TRUE),
    scope = if (own_scope) program$scope
  )
}

translate_body <- function(f, call, state, program) {
  if (is.primitive(f) || "..." %in% names(formals(f))) {
    refuse_code(if (is.primitive(f)) f else quote(...), "it is not among the supported functions")
  }
  given <- as.list(blaming("The arguments do not fit `f`", match.call(f, call)))[-1]
  state$names <- lapply(given, function(symbol) state$names[[as.character(symbol)]])
  program$defaults <- formals(f)[setdiff(names(formals(f)), names(given))]
  translate_code(body(f), state, program)
}

# Returns the step's position.
emit <- function(program, name, inputs = integer(), detail = NULL) {
  step <- list(name, c(inputs, integer(3))[1:3], detail)
  if (length(program$steps) >= most_steps) {
    abort("unsupported", "`f` may have at most {most_steps} steps.")
  }
  program$steps[[length(program$steps) + 1]] <- step
  length(program$steps)
}

value_of <- function(state, code) {
  if (is.na(state$value)) {
    refuse_code(code, "it does not give a number on every path")
  }
  state$value
}

# The state once the last value has been returned.
leave <- function(state, code, program) {
  if (isTRUE(state$returned)) {
    return(state)
  }
  after_returns(state, list(returned = TRUE, result = value_of(state, code)), program)
}

# Where the `earlier` state has returned, its result stands, whatever is missing in the `later`.
after_returns <- function(earlier, later, program) {
  if (is.null(earlier$returned)) {
    return(later)
  }
  keep <- function(a, b) if (is.null(b)) a else emit(program, "ifelse", c(earlier$returned, a, b))
  later$result <- keep(earlier$result, later$result)
  if (!isTRUE(later$returned)) {
    later$returned <- keep(earlier$returned, later$returned)
  }
  later
}

translate_code <- function(code, state, program) {
  if (isTRUE(state$returned)) {
    return(state)
  }
  if (is.name(code)) {
    return(translate_name(as.character(code), state, program))
  }
  if (!is.call(code)) {
    if (length(code) != 1 || !is_plain(code) || is.object(code)) {
      refuse_code(code, "it is not a number")
    }
    state$value <- emit(program, "constant", detail = code)
    return(state)
  }
  name <- called_name(code, program)
  switch(name,
    "{" = Reduce(
      function(state, line) translate_code(line, state, program), as.list(code)[-1],
      replace(state, "value", NA)
    ),
    "<-" = ,
    "=" = translate_assignment(code, state, program),
    "if" = translate_branch(code, state, program),
    return = leave(translate_code(if (length(code) == 2) code[[2]], state, program), code, program),
    translate_call(name, code, state, program)
  )
}

called_name <- function(code, program) {
  head <- code[[1]]
  qualified <- is.call(head) && identical(head[[1]], quote(`::`)) &&
    as.character(head[[2]]) %in% c("base", "stats")
  name <- if (qualified) as.character(head[[3]]) else if (is.name(head)) as.character(head) else ""
  if (!name %in% known_functions) {
    refuse_code(code, "it is not among the supported functions")
  }
  if (!qualified) {
    if (!is_original(get0(name, program$scope, "function"), name)) {
      refuse_code(code, paste(name, "is not R's own function here"))
    }
    program$functions <- union(program$functions, name)
  }
  name
}

translate_name <- function(name, state, program) {
  if (!nzchar(name)) {
    refuse_code(quote(f(, )), "an argument is empty")
  }
  if (is.null(state$names[[name]]) && name %in% names(program$defaults)) {
    if (identical(unname(program$defaults[name]), list(substitute()))) {
      abort("argument", "The argument `{name}` of `f` is missing.")
    }
    state$names[[name]] <- NA
    return(translate_assignment(call("<-", name, program$defaults[[name]]), state, program))
  }
  state$value <- state$names[[name]] %||% capture(name, program)
  if (is.na(state$value)) {
    refuse_code(as.name(name), "it is not set on every path")
  }
  state
}

capture <- function(name, program) {
  program$captured <- union(program$captured, name)
  place <- program$count + match(name, program$captured)
  if (place > most_operands) {
    abort("unsupported", "`f` may have at most {most_operands} arguments and captured numbers.")
  }
  emit(program, "operand", detail = place)
}

translate_assignment <- function(code, state, program) {
  if (!is.name(code[[2]]) && !is.character(code[[2]])) {
    refuse_code(code, "only a name can be assigned to")
  }
  state <- translate_code(code[[3]], state, program)
  state$names[[as.character(code[[2]])]] <- state$value
  state
}

translate_branch <- function(code, state, program) {
  state <- translate_code(code[[2]], state, program)
  if (isTRUE(state$returned)) {
    return(state)
  }
  test <- value_of(state, code[[2]])
  start <- list(names = state$names, value = NA)
  yes <- translate_code(code[[3]], start, program)
  no <- if (length(code) > 3) translate_code(code[[4]], start, program) else start
  after_returns(state, join_branches(test, yes, no, program), program)
}

# NA for any other name: the value of a default that reads variables depends on when R forces it.
constant_default <- function(name, program) {
  code <- program$defaults[name]
  if (!name %in% names(code) || is.name(code[[1]]) || length(all.vars(code[[1]])) > 0) {
    return(NA)
  }
  translate_code(code[[1]], list(), program)$value
}

join_branches <- function(test, yes, no, program) {
  choose <- function(a, b) {
    if (anyNA(c(a, b))) NA else if (a == b) a else emit(program, "ifelse", c(test, a, b))
  }
  ended <- c(isTRUE(yes$returned), isTRUE(no$returned))
  state <- if (ended[1]) no else yes
  if (!any(ended)) {
    for (name in union(names(yes$names), names(no$names))) {
      held <- function(branch) branch$names[[name]] %||% constant_default(name, program)
      state$names[[name]] <- choose(held(yes), held(no))
    }
    state$value <- choose(yes$value, no$value)
  }
  if (!is.null(yes$returned %||% no$returned)) {
    as_step <- function(x) if (is.integer(x)) x else emit(program, "constant", detail = isTRUE(x))
    state$returned <- if (all(ended)) TRUE else choose(as_step(yes$returned), as_step(no$returned))
    state$result <- choose(yes$result %||% no$result, no$result %||% yes$result)
  }
  state
}

# Arguments are translated side by side, so none of them may assign or return.
translate_call <- function(name, code, state, program) {
  if (any(all.names(code) %in% c("<-", "=", "return")) && name != "(") {
    refuse_code(code, "an argument assigns or returns")
  }
  inputs <- integer()
  for (k in seq_along(code)[-1]) {
    state <- translate_code(code[[k]], state, program)
    inputs[k - 1] <- value_of(state, code[[k]])
  }
  state$value <- apply_function(name, stats::setNames(inputs, names(code)[-1]), program) %||%
    refuse_code(code, "those arguments are not supported")
  state
}

# NULL if the arguments do not fit.
apply_function <- function(name, inputs, program) {
  plain <- all(names(inputs) %in% c("", "x", "q", "p"))
  direct <- list(unary_steps, binary_steps)[length(inputs)]
  step <- if (plain) unlist(direct)[name]
  if (isTRUE(!is.na(step))) {
    return(emit(program, step[[1]], unname(inputs)))
  }
  if (plain && length(inputs) > 0 && name %in% names(extreme_steps)) {
    pair <- function(a, b) emit(program, extreme_steps[[name]], c(a, b))
    return(Reduce(pair, inputs, inputs[[1]]))
  }
  if (name %in% names(rewrites)) rewrite(rewrites[[name]], inputs, program)
}

rewrite <- function(f, inputs, program) {
  call <- tryCatch(match.call(f, as.call(c(quote(f), as.list(inputs)))), error = function(e) NULL)
  given <- as.list(call)[-1]
  defaults <- formals(f)[setdiff(names(formals(f)), names(given))]
  if (is.null(call) || !all(vapply(defaults, is.numeric, TRUE))) {
    return(NULL)
  }
  expand <- function(code) {
    if (!is.call(code)) {
      name <- if (is.name(code)) as.character(code) else ""
      return(given[[name]] %||% emit(program, "constant", detail = defaults[[name]] %||% code))
    }
    steps <- vapply(as.list(code)[-1], expand, 0L)
    if (identical(code[[1]], quote(`(`))) steps else emit(program, as.character(code[[1]]), steps)
  }
  expand(body(f))
}
