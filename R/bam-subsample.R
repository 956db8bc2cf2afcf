# Bases, penalties and constraints depend on the rows they are built from, so bam's answer needs
# bam's subsample: `size` rows drawn under seed 66, of which the first are replaced, column by
# column, by a numeric column's two extremes or by a random row of each level of a factor.
subsample <- function(rows, size) {
  frame <- rows$frame
  size <- max(size, sum(vapply(frame, function(x) if (is.factor(x)) nlevels(x) else 2L, 0L)))
  if (nrow(frame) <= size) {
    return(frame)
  }
  leading <- rows$extremes
  factors <- vapply(frame, is.factor, TRUE)
  withr::with_seed(66, .rng_kind = "default", .rng_normal_kind = "default", {
    drawn <- sample.int(nrow(frame), size)
    leading[factors] <- rows_of_levels(frame[factors], nrow(frame))
  })
  leading <- unlist(leading, use.names = FALSE)
  drawn[seq_along(leading)] <- leading
  structure(take_rows(frame, as.integer(drawn)), rows = drawn)
}

# For each factor, the row at which each level first appears in one random permutation of the rows.
# Only as much of the permutation is drawn as that takes, and a level with one row needs none of it.
rows_of_levels <- function(factors, n) {
  counts <- lapply(factors, function(x) tabulate(x, nlevels(x)))
  wanted <- Filter(function(count) count > 1, unlist(counts, use.names = FALSE))
  for (share in 2^(-24:0)) {
    if (sum((1 - share)^wanted) > 0.1) {
      next
    }
    prefix <- withr::with_preserve_seed(sample.int(n, ceiling(share * n), useHash = FALSE))
    found <- Map(factors, counts, f = function(x, count) {
      rows <- prefix[match(seq_along(count), .subset(x, prefix))]
      if (any(count == 1)) {
        alone <- which((count == 1)[x])
        rows[.subset(x, alone)] <- alone
      }
      rows[count > 0]
    })
    if (!anyNA(found, recursive = TRUE)) {
      return(found)
    }
  }
}
