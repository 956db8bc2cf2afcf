# The arguments that d_bam() and d_gam() share. `given` is the frame of either.

refuse_unsupported <- function(call, given, estimator, unsupported) {
  defaults <- formals(paste0("d_", estimator))
  unknown <- setdiff(names(call)[-1], names(defaults))
  if (length(unknown) > 0) {
    abort("argument", "`{unknown[1]}` is not an argument of `d_{estimator}()`.")
  }
  named <- intersect(unsupported, names(call))
  changed <- Filter(function(name) !isTRUE(all.equal(defaults[[name]], given[[name]])), named)
  if (length(changed) > 0) {
    abort(
      "unsupported", "`{changed[1]}` is supported only at its default,",
      "{deparse(defaults[[changed[1]]])}. `mgcv::{estimator}()` takes other values."
    )
  }
}

shared_settings <- function(given) {
  list(
    control = check_control(given$control), select = check_flag(given$select, "select"),
    knots = check_list(given$knots, "knots"), para_pen = check_list(given$paraPen, "paraPen"),
    gamma = check_number(given$gamma, "gamma", positive = TRUE), start = check_start(given$in.out),
    drop_intercept = check_flag(given$drop.intercept %||% FALSE, "drop.intercept")
  )
}

check_method <- function(method, choices) {
  if (is.character(method) && isTRUE(method %in% c("NCV", "QNCV", "GACV.Cp", "P-REML", "P-ML"))) {
    abort("unsupported", "`method = \"{method}\"` is not supported. mgcv has it.")
  }
  choices[match_choice(method, choices)]
}

check_control <- function(control) {
  control <- as.list(check_list(control))
  control <- blaming("`control` is not valid", do.call(mgcv::gam.control, control))
  check_number(control$epsilon, "control$epsilon", positive = TRUE)
  check_count(control$maxit, "control$maxit", min = 1, max = .Machine$integer.max)
  for (name in c("trace", "scalePenalty")) {
    given <- control[[name]]
    flag <- if (is_number(given)) given != 0 else given
    control[[name]] <- check_flag(flag, paste0("control$", name))
  }
  control
}

check_start <- function(start) {
  if (!is.null(check_list(start, "in.out")[["scale"]])) {
    check_number(start$scale, "in.out$scale", positive = TRUE)
  }
  start
}
