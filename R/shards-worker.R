# The tasks of R/shards-rows.R, in the order in which a worker gets them.

# Keeps the columns that have these `names`, and returns up to `count` rows for the pilot.
load_parts <- function(state, run, loader, names, count) {
  state$raw <- stack_frames(Map(run$parts, run$numbers, f = function(part, number) {
    rows <- blaming(paste("`loader` failed on part", number), loader(part))
    if (!is.data.frame(rows)) {
      abort(
        "argument", "`loader` must return a data frame, not {describe(rows)} for part {number}."
      )
    }
    plain_frame(as.list(rows)[intersect(names(rows), names)], nrow(rows))
  }))
  n <- nrow(state$raw)
  take_rows(state$raw, as.integer(seq(1, n, length.out = min(n, count))))
}

raw_rows <- function(state, rows) take_rows(state$raw, attr(state$frame, "row.names")[rows])

# Returns the `count` of complete rows, the number of AR1 series that `starts` here, and raw rows as
# `witnesses` to each level. The pilot's rows stand before the worker's own, so that all workers see
# like levels and types.
frame_shard <- function(state, pilot, terms, per_row, na_action) {
  own <- nrow(pilot) + seq_len(nrow(state$raw))
  raw <- state$raw <- stack_frames(list(pilot, state$raw))
  is_true <- function(name) row_flags(per_row[[name]], name, raw, environment(terms))[own]
  per_row$subset <- own[which(is_true("subset") %||% rep(TRUE, length(own)))]
  frame <- state$frame <- complete_frame(terms, raw, per_row, na_action)
  discrete <- Filter(function(x) is.factor(x) || is.character(x) || is.logical(x), frame)
  firsts <- unlist(lapply(unname(discrete), function(x) which(!duplicated(c(unclass(x))))))
  list(
    count = nrow(frame), starts = sum(is_true("AR.start"), na.rm = TRUE),
    witnesses = raw_rows(state, union(seq_len(min(nrow(frame), 2)), firsts[firsts <= nrow(frame)]))
  )
}

# `before` counts the rows and series of earlier workers. Rows are numbered among all from here on.
code_shard <- function(state, before, factors) {
  frame <- state$frame
  for (name in names(factors)) {
    frame[[name]] <- coded_like(frame[[name]], factors[[name]])
    if (has_missing(frame[[name]])) abort_row_dependence(name)
  }
  if (!is.null(frame[["(AR.start)"]])) {
    frame[["(AR.start)"]] <- frame[["(AR.start)"]] + before$starts
  }
  state$frame <- frame
  state$before <- before$rows
  extremes <- finite_extremes(frame)
  extremes[names(extremes) == "(AR.start)"] <- list(NULL)
  numeric <- lengths(extremes) > 0
  extremes[numeric] <- lapply(extremes[numeric], `+`, before$rows)
  ends <- lapply(frame[numeric], column_range)
  list(counts = level_counts(frame), extremes = extremes, ends = ends)
}

# A `prefix` of NULL is all the rows, in order.
find_in_shard <- function(state, counts, prefix) {
  own <- prefix - state$before
  n <- nrow(state$frame)
  searched <- if (is.null(prefix)) seq_len(n) else own[own >= 1 & own <= n]
  found <- find_levels(state$frame, counts, searched)
  lapply(found, `+`, state$before)
}

take_from_shard <- function(state, rows) {
  on.exit(state$raw <- NULL)
  rows <- as.integer(rows)
  list(raw = raw_rows(state, rows), frame = plain_rows(state$frame, rows))
}

respond_in_shard <- function(state, name, family) {
  response <- response_rows(frame_response(state$frame), name, family)
  columns <- response[intersect(response_columns, names(response))]
  state$part <- list(frame = state$frame, response = columns, lead = 0)
  state$frame <- NULL
  last <- take_part(state$part$frame, response, nrow(state$part$frame))
  list(sums = response_sums(response), last = last)
}

lead_shard <- function(state, lead) {
  part <- state$part
  if (!is.null(lead)) {
    part <- list(
      frame = stack_frames(list(lead$frame, part$frame)), lead = 1,
      response = Map(c, lead$response, part$response[names(lead$response)])
    )
  }
  series <- part$frame[["(AR.start)"]]
  firsts <- if (!is.null(series)) first_of_series(series)
  part$response$starts <- series_starts(firsts, part$response)
  keep_part(state, part)
}
