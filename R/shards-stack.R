# Binds the rows of data frames that were made apart.

stack_frames <- function(frames) {
  filled <- Filter(function(frame) nrow(frame) > 0, frames)
  frames <- if (length(filled) > 0) filled else frames[1]
  columns <- unique(unlist(lapply(frames, names)))
  stacked <- sapply(columns, simplify = FALSE, function(name) {
    parts <- lapply(frames, `[[`, name)
    if (any(vapply(parts, is.null, TRUE))) {
      abort("argument", "`{name}` is a column of some parts and not of others.")
    }
    if (length(parts) == 1) parts[[1]] else stack_values(parts, name)
  })
  plain_frame(stacked, sum(vapply(frames, nrow, 0L)))
}

kind_of_column <- function(x) {
  if (is.factor(x) || is.character(x)) {
    "categorical"
  } else if (is.matrix(x)) {
    paste("a matrix of", ncol(x), "columns")
  } else if (is.numeric(x)) {
    "numeric"
  } else {
    class(x)[1]
  }
}

# A file reader gives a column of nothing but NA the type logical.
stack_values <- function(parts, name) {
  blank <- vapply(parts, function(x) is.logical(x) && !is.matrix(x) && all(is.na(x)), TRUE)
  known <- if (all(blank)) parts else parts[!blank]
  kinds <- unique(vapply(known, kind_of_column, ""))
  if (length(kinds) > 1) {
    abort("argument", "`{name}` is {kinds[1]} in some parts and {kinds[2]} in others.")
  }
  parts[blank] <- lapply(parts[blank], function(x) {
    take_values(known[[1]], rep(NA_integer_, length(x)))
  })
  if (!any(vapply(parts, is.factor, TRUE))) {
    return(do.call(if (is.matrix(parts[[1]])) rbind else c, unname(parts)))
  }
  parts <- lapply(parts, as.factor)
  like <- common_factor(parts, name)
  codes <- unlist(lapply(parts, function(x) as.integer(coded_like(x, like))), use.names = FALSE)
  structure(codes, levels = levels(like), class = class(like), contrasts = attr(like, "contrasts"))
}

# A factor with all the parts' levels: a part's own if it has them all, or else in sorted order if
# each part's are, as factor() would give them, or else in order of appearance.
common_factor <- function(parts, name) {
  sets <- lapply(parts, levels)
  fullest <- parts[[which.max(lengths(sets))]]
  all_levels <- unique(unlist(sets))
  follows <- function(order) !any(vapply(sets, function(x) is.unsorted(match(x, order)), TRUE))
  complete <- nlevels(fullest) == length(all_levels)
  if (complete && (!is.ordered(fullest) || follows(levels(fullest)))) {
    return(fullest)
  }
  numbers <- suppressWarnings(as.double(all_levels))
  sorted <- Find(follows, list(all_levels[order(numbers, all_levels)], sort(all_levels)))
  if (is.ordered(fullest) && (is.null(sorted) || anyNA(numbers))) {
    abort("argument", "The parts do not show the order of `{name}`'s levels. Give each part all.")
  }
  structure(integer(), levels = sorted %||% all_levels, class = class(fullest))
}
