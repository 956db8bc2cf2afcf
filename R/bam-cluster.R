# A fit whose rows are on the workers of a cluster. Each holds a `part`: a `frame`, and the per-row
# vectors of a `response`. With `rho`, a part's `lead` is the row before its own.

response_columns <- c("y", "weights", "offset", "start", "starts")

plain_frame <- function(columns, rows = NROW(columns[[1]])) {
  structure(columns, row.names = .set_row_names(rows), class = "data.frame")
}

plain_rows <- function(frame, rows) plain_frame(lapply(frame, take_values, rows))

take_part <- function(frame, response, rows, lead = 0) {
  vectors <- Filter(Negate(is.null), response[response_columns])
  list(
    frame = plain_rows(frame, rows), response = lapply(vectors, `[`, rows),
    lead = lead
  )
}

deal_rows <- function(crew, frame, response, rho) {
  count <- min(length(crew$nodes), nrow(frame))
  ends <- floor(nrow(frame) * as.double(0:count) / count)
  parts <- lapply(seq_len(count), function(k) {
    lead <- as.double(rho != 0 && k > 1)
    take_part(frame, response, (ends[k] + 1 - lead):ends[k + 1], lead)
  })
  deal(crew, "keep_part", parts)
}

# As run_locally().
run_on_workers <- function(problem, rows, response, model, settings) {
  crew <- settings$crew
  problem$on_cpu <- is_small(0, model$count)
  problem$family <- core_family(response)
  .Call(C_check_room, problem)
  if (is.null(rows$shards)) {
    deal_rows(crew, rows$frame, response, settings$rho)
  }
  shared <- response[c("compiled", "variance", if (is.null(response$compiled)) "family")]
  ask(crew, "open_part", blueprint(crew, rows, response, model), shared, settings$rho)
  fit <- .Call(C_fit_gam_remotely, problem, function(...) Reduce(`+`, ask(crew, "sum_part", ...)))
  parts <- ask(
    crew, "describe_part", fit[c("theta", "coefficients", "scale")], settings$rho,
    if (!is.null(rows$shards)) response$mean,
    each = rows$shards$sampled %||% vector("list", length(crew$active))
  )
  fit$rows <- sapply(names(parts[[1]]), simplify = FALSE, function(name) {
    values <- lapply(parts, `[[`, name)
    if (name %in% row_results) unlist(values) else if (name != "backend") Reduce(`+`, values)
  })
  fit$rows$backend <- toString(unique(vapply(parts, `[[`, "", "backend")))
  fit
}

row_results <- c("eta", "means", "residuals", "weights", "whitened")

# What a worker rebuilds the terms from. Their closures would drag the data along.
blueprint <- function(crew, rows, response, model) {
  rows$frame <- model$sample
  plan <- structure_fields(rows, model)[c("model", "pterms", "smooth", "contrasts")]
  plan$smooth <- lapply(plan$smooth, replace, c("S", "diagonals"), NULL)
  c(plan, list(
    family = list(drop.intercept = response$family$drop.intercept), count = model$count,
    penalised = vapply(model$parametric$penalised, `[[`, "", "label"),
    orthogonaliser = model$parametric$orthogonaliser, options = options("contrasts"),
    grid = if (!is.null(model$grid)) shared_grid(crew, model)
  ))
}

# Whether to round, and to which grid, depends on all the rows.
shared_grid <- function(crew, model) {
  grid <- model$grid
  sets <- axis_sets(model$smooths, model$sample)
  found <- ask(crew, "distinct_axes", sets, grid)
  grid$crowded <- sapply(names(sets), simplify = FALSE, function(set) {
    points <- lapply(found, `[[`, set)
    any(lengths(points) == 0) || is_crowded(do.call(Map, c(list(c), points)), grid)
  })
  grid$ends <- lapply(smooth_variables(NULL, model$sample, unique(unlist(sets))), column_range)
  grid
}

# The numeric covariates of each basis that has several.
axis_sets <- function(smooths, frame) {
  bases <- unlist(lapply(smooths, function(x) c(list(x), x$margin)), recursive = FALSE)
  sets <- lapply(bases, function(basis) {
    variables <- smooth_variables(basis, frame, basis$term)
    names(Filter(function(x) is.numeric(x) && !is.matrix(x), variables))
  })
  sets <- unique(sets[lengths(sets) > 1])
  stats::setNames(sets, vapply(sets, toString, ""))
}
