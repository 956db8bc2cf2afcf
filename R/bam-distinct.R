# The distinct points at which a basis must be evaluated, and the rounding that `discrete` asks for.

# A leading part of this many rows shows whether looking for repeats in all of them could pay.
probe_rows <- 50000

# `discrete` as a function from a margin's dimension to the values on each axis; NULL if exact.
check_discrete <- function(discrete) {
  if (is_number(discrete)) {
    count <- check_count(discrete, min = 2)
    return(function(dimensions) count)
  }
  if (check_flag(discrete)) function(dimensions) if (dimensions == 2) 100 else 25
}

# Numbers the distinct combinations of some vectors, in order of appearance.
combination_codes <- function(variables) {
  number <- function(x) match(x, unique(x))
  codes <- lapply(variables, function(x) number(unclass(x)))
  Reduce(function(a, b) number(a + (b - 1) * as.double(max(a))), codes)
}

# Quicker than unique(), whose hash table misses the cache.
distinct_in_order <- function(x) .Call(C_distinct_in_order, as.double(x))

has_more_than <- function(variables, count) {
  leading <- lapply(variables, utils::head, 4 * count)
  max(combination_codes(leading)) > count || max(combination_codes(variables)) > count
}

# The `points`, as a list like `variables`, and each row's position among them. The `codes` are NULL
# where the points are the rows themselves.
distinct_points <- function(variables, grid, dimensions) {
  if (any(vapply(variables, is.matrix, TRUE))) {
    return(list(points = variables))
  }
  axes <- Filter(function(k) is.numeric(variables[[k]]), seq_len(dimensions))
  size <- if (!is.null(grid) && length(axes) > 1) grid(length(axes))
  if (!is.null(size) && has_more_than(variables[axes], size^length(axes))) {
    variables[axes] <- lapply(variables[axes], round_to_grid, size)
  } else {
    leading <- combination_codes(lapply(variables, utils::head, probe_rows))
    if (max(leading) > 0.9 * length(leading)) {
      return(list(points = variables))
    }
  }
  codes <- combination_codes(variables)
  list(points = lapply(variables, `[`, which(!duplicated(codes))), codes = codes)
}

round_to_grid <- function(x, size) {
  ends <- column_range(x)
  step <- diff(ends) / (size - 1)
  if (step > 0) ends[1] + step * floor((x - ends[1]) / step + 0.5) else x
}
