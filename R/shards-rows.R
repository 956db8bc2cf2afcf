# Sets a model up on rows that only the workers hold. The coordinator gets a few raw rows, and works
# out its own model frame from them. R/shards-worker.R has the tasks.

# bam's rows for the levels of a factor take a permutation of all the rows' numbers. Beyond this
# many, each level's first row serves.
most_permuted <- 1e8

# A pilot of about this many rows fixes the types of the columns, and the constants of terms such as
# poly().
pilot_rows <- 2000

# As model_rows(), with the `frame` of bam's subsample, and `shards` to say where those rows are.
shard_rows <- function(formula, shards, per_row, na_action, drop_levels, settings) {
  crew <- settings$crew
  na_action <- check_shard_action(na_action)
  fake <- split_formula(formula)$fake.formula
  names <- all.names(as.call(c(quote(list), fake, per_row)))
  count <- min(length(crew$nodes), length(shards$parts))
  runs <- lapply(parallel::splitIndices(length(shards$parts), count), function(k) {
    list(numbers = k, parts = shards$parts[k])
  })
  pilot <- stack_frames(
    deal(crew, "load_parts", runs, shards$loader, names, ceiling(pilot_rows / count))
  )
  terms <- pilot_terms(fake, pilot, per_row, setdiff(names, names(pilot)))
  rows_of <- function(raw) model_rows(formula, raw, per_row, na_action, drop_levels, terms)

  found <- ask(crew, "frame_shard", pilot, terms, per_row, na_action)
  sizes <- vapply(found, `[[`, 0, "count")
  check_enough_rows(sum(sizes))
  crew$active <- crew$active[sizes > 0]
  starts <- vapply(found, `[[`, 0, "starts")
  witnesses <- stack_frames(lapply(found, `[[`, "witnesses"))
  places <- list(before = (cumsum(sizes) - sizes)[sizes > 0], count = sum(sizes))
  surveys <- ask(
    crew, "code_shard", Filter(is.factor, rows_of(witnesses)$frame),
    each = Map(list, rows = places$before, starts = (cumsum(starts) - starts)[sizes > 0])
  )

  drawn <- draw_from_shards(crew, surveys, places$count, settings$chunk_size)
  places$numbers <- sort(unique(drawn))
  owners <- factor(findInterval(places$numbers - 1, places$before), seq_along(places$before))
  places$sampled <- unname(Map(`-`, split(places$numbers, owners), places$before))
  taken <- ask(crew, "take_from_shard", each = places$sampled)
  rows <- rows_of(stack_frames(lapply(taken, `[[`, "raw")))
  check_row_by_row(rows$frame, stack_frames(lapply(taken, `[[`, "frame")))
  rows$sample <- take_rows(rows$frame, match(drawn, places$numbers))
  c(rows, list(shards = places))
}

# An action that fills values in would do so from each worker's rows.
check_shard_action <- function(na_action) {
  na_action <- check_na_action(na_action)
  stock <- list(stats::na.omit, stats::na.exclude, stats::na.fail, stats::na.pass)
  if (!any(vapply(stock, identical, TRUE, na_action))) {
    abort("unsupported", "`na.action` must be one of R's own for shards. Apply yours in `loader`.")
  }
  na_action
}

# The variables' terms, in an environment that takes only the `outside` names along to the workers.
pilot_terms <- function(formula, pilot, per_row, outside) {
  values <- mget(outside, environment(formula), inherits = TRUE, ifnotfound = list(NULL))
  scope <- environment(formula) <- list2env(Filter(Negate(is.null), values), parent = globalenv())
  # No comparison of the rows in use can show what these two have done.
  mirrored <- c(seq_len(nrow(pilot)), rev(seq_len(nrow(pilot))))
  for (name in c("subset", "AR.start")) {
    flags_of <- function(rows) row_flags(per_row[[name]], name, rows, scope)
    if (!identical(flags_of(pilot)[mirrored], flags_of(take_rows(pilot, mirrored)))) {
      abort_row_dependence(name)
    }
  }
  attr(complete_frame(formula, pilot, list(), stats::na.omit), "terms")
}

row_flags <- function(expression, name, rows, scope) {
  flags <- blaming(paste0("`", name, "` is not valid"), eval(expression, rows, scope))
  if (!is.null(flags) && !(is.logical(flags) && length(flags) %in% c(1, nrow(rows)))) {
    abort_expecting(name, "a logical value for each row of the shards", flags)
  }
  if (!is.null(flags)) rep_len(flags, nrow(rows))
}

draw_from_shards <- function(crew, surveys, n, size) {
  across <- function(field, name) lapply(surveys, function(survey) survey[[field]][[name]])
  by_name <- function(field, f) sapply(names(surveys[[1]][[field]]), f, simplify = FALSE)
  counts <- by_name("counts", function(name) Reduce(`+`, across("counts", name), 0))
  extremes <- by_name("extremes", function(name) {
    rows <- do.call(rbind, across("extremes", name))
    ends <- do.call(rbind, across("ends", name))
    if (!is.null(rows)) c(rows[which.min(ends[, 1]), 1], rows[which.max(ends[, 2]), 2])
  })
  find <- function(prefix) {
    found <- ask(crew, "find_in_shard", counts, prefix)
    sapply(names(counts), simplify = FALSE, function(name) {
      rows <- do.call(cbind, lapply(found, `[[`, name))
      ranks <- replace(rows, TRUE, match(rows, prefix, nomatch = 0))
      rows[cbind(seq_len(nrow(rows)), max.col(-replace(ranks, is.na(rows), Inf), "first"))]
    })
  }
  level_rows <- function() if (n > most_permuted) find(NULL) else rows_of_levels(counts, n, find)
  draw_rows(n, size, extremes, counts, level_rows) %||% seq_len(n)
}

# `theirs` is what the workers made of the same rows, among their others.
check_row_by_row <- function(ours, theirs) {
  if (nrow(ours) != nrow(theirs)) {
    abort_row_dependence("subset")
  }
  for (name in setdiff(names(ours), "(AR.start)")) {
    if (!isTRUE(all.equal(as.vector(ours[[name]]), as.vector(theirs[[name]]), tolerance = 1e-12))) {
      abort_row_dependence(name)
    }
  }
}

abort_row_dependence <- function(name) {
  abort(
    "argument", "`{name}` depends on other rows than its own, so each worker would have another",
    "version of it. Compute it in `loader`."
  )
}

# As model_response(), with the per-row vectors of the subsample.
shard_response <- function(given, name, family, settings) {
  if (is.null(compiled_family(family))) {
    abort(
      "unsupported", "`family` runs through its R functions, which need all the rows in one place.",
      "Give `data` as a data frame, with `cluster`."
    )
  }
  crew <- settings$crew
  found <- ask(crew, "respond_in_shard", name, family)
  if (settings$rho != 0) {
    ask(crew, "lead_shard", each = c(list(NULL), lapply(found[-length(found)], `[[`, "last")))
  }
  response <- suppressWarnings(response_rows(given, name, family)) # the workers have warned
  with_totals(response, lapply(found, `[[`, "sums"), name, settings$scale)
}
