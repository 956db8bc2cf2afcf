# Splits a GAM formula into its parametric part and its smooths' specifications.

split_formula <- function(formula) {
  if (is.list(formula)) {
    abort("unsupported", "`formula` is a list, and only one linear predictor is supported.")
  }
  if (!inherits(formula, "formula") || length(formula) != 3) {
    abort_expecting("formula", "a formula with a response", formula)
  }
  split <- blaming("`formula` is not valid", interpret_formula(with_one_offset(formula)))
  # mgcv pastes `by` into a formula, where an operator would take the other terms as its operand.
  for (smooth in split$smooth.spec) {
    if (grepl("^[^(`]*[-+*/^<>=!&|%:]", smooth$by)) {
      abort(
        "argument", "`by = {smooth$by}` in `{smooth$label}` must be inside `I()` or `factor()`."
      )
    }
  }
  split
}

# mgcv would keep only the first.
with_one_offset <- function(formula) {
  terms <- stats::terms(formula)
  offsets <- as.list(attr(terms, "variables"))[attr(terms, "offset") + 1]
  if (length(offsets) < 2) {
    return(formula)
  }
  add <- function(parts) Reduce(function(sum, part) call("+", sum, part), parts)
  formula[[3]] <- add(c(
    as.double(attr(terms, "intercept")), lapply(attr(terms, "term.labels"), str2lang),
    call("offset", add(lapply(offsets, `[[`, 2)))
  ))
  formula
}

# mgcv parses the names of variables as code, so one such as `wind speed` passes through it under a
# plain stand-in.
interpret_formula <- function(formula) {
  odd <- Filter(function(name) make.names(name) != name, all.vars(formula))
  if (length(odd) == 0) {
    return(mgcv::interpret.gam(formula))
  }
  stand_ins <- sprintf(".gpublas.%d.", seq_along(odd))
  split <- mgcv::interpret.gam(rename_variables(formula, odd, stand_ins))
  formulas <- c("pf", "fake.formula", "pred.formula")
  split[formulas] <- lapply(split[formulas], rename_variables, stand_ins, odd)
  split$pred.names <- all.vars(split$pred.formula)
  restore <- function(x) {
    for (k in seq_along(odd)) {
      quoted <- deparse(as.name(odd[k]), backtick = TRUE)
      regmatches(x, gregexpr(stand_ins[k], x, fixed = TRUE)) <- quoted
    }
    x
  }
  split$smooth.spec <- rapply(split$smooth.spec, restore, classes = "character", how = "replace")
  split
}

rename_variables <- function(formula, from, to) {
  names <- stats::setNames(lapply(to, as.name), from)
  formula[-1] <- lapply(formula[-1], function(side) do.call(substitute, list(side, names)))
  formula
}

# Smooths with one `id` take the first one's basis, built on the covariates of them all.
link_bases <- function(specs, sample) {
  ids <- vapply(specs, function(spec) as.character(spec$id %||% NA), "")
  for (members in Filter(function(members) length(members) > 1, split(seq_along(specs), ids))) {
    model <- specs[[members[1]]]
    specs[members] <- lapply(specs[members], with_basis_of, model)
    columns <- lapply(specs[members], function(spec) smooth_variables(spec, sample, spec$term))
    pooled <- do.call(Map, c(list(cbind), columns))
    for (i in members) {
      specs[[i]]$pooled <- stats::setNames(pooled, specs[[i]]$term)
    }
  }
  specs
}

with_basis_of <- function(spec, model) {
  if (spec$dim != model$dim || length(spec$margin) != length(model$margin)) {
    abort("argument", "`{spec$label}` shares an `id` with `{model$label}`, but not its shape.")
  }
  own <- c("term", "label", "by", "xt")
  model[own] <- spec[own]
  if (!is.null(model$margin)) {
    model$margin <- Map(with_basis_of, spec$margin, model$margin)
  }
  model
}
