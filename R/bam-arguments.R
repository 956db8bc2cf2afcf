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
  control
}

check_start <- function(start) {
  if (!is.null(check_list(start, "in.out")[["scale"]])) {
    check_number(start$scale, "in.out$scale", positive = TRUE)
  }
  start
}

cluster_of_shards <- function(given, settings) {
  if (settings$estimator != "bam" || !check_flag(given$fit, "fit")) {
    abort("unsupported", "`data` from `d_shards()` is for `d_bam()` with `fit = TRUE`.")
  }
  if (!is.null(settings$cluster) && !identical(settings$cluster, given$data$cluster)) {
    abort("argument", "`cluster` must be that of `d_shards()`, or left out.")
  }
  given$data$cluster
}

# `per_row` is as in model_rows(), and `caller` is where a family's name is looked up.
run_model <- function(given, settings, per_row, call, caller) {
  threads <- if (is.numeric(given$nthreads)) given$nthreads[1] else given$nthreads
  old_threads <- d_threads(check_count(threads, "nthreads", min = 1, max = most_threads))
  on.exit(d_threads(old_threads))
  sharded <- is.null(given$G) && inherits(given$data, "d_shards")
  cluster <- if (sharded) cluster_of_shards(given, settings) else settings$cluster
  if (!is.null(cluster) && check_flag(given$fit, "fit")) {
    settings$crew <- hire_crew(cluster)
  }
  prefit <- if (is.null(given$G)) {
    family <- as_family(given$family, caller)
    family$drop.intercept <- if (settings$drop_intercept) TRUE # predict.gam() looks for it here
    drop_levels <- check_flag(given$drop.unused.levels, "drop.unused.levels")
    gather <- if (sharded) function(...) shard_rows(..., settings) else model_rows
    rows <- gather(get("formula", given), given$data, per_row, given$na.action, drop_levels)
    new_prefit(rows, family, settings, call)
  } else {
    check_prefit(given$G, settings$estimator)
  }
  prefit$sp <- given$sp %||% prefit[["sp"]]
  prefit$min.sp <- given$min.sp %||% prefit$min.sp
  prefit$scale <- if (check_number(given$scale, "scale") != 0) given$scale else prefit$scale
  if (check_flag(given$fit, "fit")) fit_prefit(prefit, settings) else prefit
}
