# Bases, penalties and constraints depend on the rows they are built from, so bam's answer needs
# bam's subsample: `size` rows drawn under seed 66, of which the first are replaced, column by
# column, by a numeric column's two extremes or by a random row of each level of a factor.
subsample <- function(rows, size) {
  frame <- rows$frame
  counts <- level_counts(frame)
  drawn <- draw_rows(nrow(frame), size, rows$extremes, counts, function() {
    rows_of_levels(counts, nrow(frame), function(prefix) find_levels(frame, counts, prefix))
  })
  if (is.null(drawn)) frame else structure(take_rows(frame, as.integer(drawn)), rows = drawn)
}

level_counts <- function(frame) {
  lapply(Filter(is.factor, frame), function(x) tabulate(x, nlevels(x)))
}

# The subsample's rows, or NULL for all of them. `extremes` has an element for every column.
draw_rows <- function(n, size, extremes, counts, level_rows) {
  size <- max(size, sum(lengths(counts)) + 2 * (length(extremes) - length(counts)))
  if (n <= size) {
    return(NULL)
  }
  withr::with_seed(66, .rng_kind = "default", .rng_normal_kind = "default", {
    drawn <- sample.int(n, size)
    extremes[names(counts)] <- level_rows()
  })
  leading <- unlist(extremes, use.names = FALSE)
  replace(drawn, seq_along(leading), leading)
}

# For each factor, the row at which each level first appears in one random permutation of the rows.
# Only as much of the permutation is drawn as that takes, and a level with one row needs none of it.
rows_of_levels <- function(counts, n, find) {
  wanted <- Filter(function(count) count > 1, unlist(counts, use.names = FALSE))
  for (share in 2^(-24:0)) {
    if (sum((1 - share)^wanted) > 0.1) {
      next
    }
    found <- find(withr::with_preserve_seed(sample.int(n, ceiling(share * n), useHash = FALSE)))
    if (!anyNA(found, recursive = TRUE)) {
      return(found)
    }
  }
}

# The first row in `prefix`, or NA, of each level that has rows.
find_levels <- function(frame, counts, prefix) {
  Map(frame[names(counts)], counts, f = function(x, count) {
    rows <- prefix[match(seq_along(count), .subset(x, prefix))]
    if (any(count == 1)) {
      alone <- which((count == 1)[x])
      rows[.subset(x, alone)] <- alone
    }
    rows[count > 0]
  })
}
