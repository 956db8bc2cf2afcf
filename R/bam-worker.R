# A worker's side of R/bam-cluster.R.

keep_part <- function(state, part) {
  state$part <- part
  NULL
}

# NULL where this worker alone has more points than the grid.
distinct_axes <- function(state, sets, grid) {
  lapply(sets, function(set) {
    axes <- smooth_variables(NULL, state$part$frame, set)
    if (!is_crowded(axes, grid)) lapply(axes, `[`, !duplicated(combination_codes(axes)))
  })
}

open_part <- function(state, plan, shared, rho) {
  withr::local_options(plan$options)
  model <- recover_model(plan, plan$penalised) %||%
    abort("unsupported", "The contrasts of the model's factors cannot be repeated on a worker.")
  model <- c(model, plan[c("count", "grid")], list(parametric = plan["orthogonaliser"]))
  part <- state$part
  problem <- core_rows(model, part$frame, c(part$response, shared), rho)
  problem$design$lead <- part$lead
  state$rows <- .Call(C_open_rows, problem)
  NULL
}

sum_part <- function(state, request, theta, numbers) {
  .Call(C_answer_for_rows, state$rows, request, theta, numbers)
}

# Per-row results are for the `wanted` rows, or all. Given the response's `mean`, `spread` holds the
# sums and sums of squares that summary() needs for R squared.
describe_part <- function(state, wanted, fit, rho, mean) {
  part <- state$part
  response <- part$response
  rows <- .Call(C_describe_rows, state$rows, fit$theta, fit$coefficients, fit$scale)
  rows <- with_serial_fields(rows, response$starts, rho, part$lead)
  own <- function(x) if (part$lead > 0) x[-1] else x
  if (!is.null(mean)) {
    rows$spread <- vapply(list(rows$means, mean), FUN.VALUE = c(0, 0), function(centre) {
      gaps <- own(sqrt(response$weights %||% 1) * (response$y - centre))
      c(sum(gaps), sum(gaps^2))
    })
  }
  present <- intersect(row_results, names(rows))
  rows[present] <- lapply(rows[present], function(x) {
    if (is.null(wanted)) own(x) else own(x)[wanted]
  })
  rows
}
