# The distinct points at which a basis must be evaluated, and the rounding that `discrete` asks for.

# A leading part of this many rows shows whether looking for repeats in all of them could pay.
probe_rows <- 50000

# `discrete` as a grid, or NULL if exact. Where the rows are in several places, a grid also says
# which sets of axes are `crowded`, and what the `ends` of each axis are.
check_discrete <- function(discrete) {
  if (is_number(discrete)) {
    return(list(size = check_count(discrete, min = 2)))
  }
  if (check_flag(discrete)) list()
}

grid_size <- function(axes, grid) grid$size %||% if (length(axes) == 2) 100 else 25

# Whether there are more distinct points than the grid has.
is_crowded <- function(axes, grid) {
  grid$crowded[[toString(names(axes))]] %||% has_more_than(axes, grid_size(axes, grid)^length(axes))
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
  if (has_matrix(variables)) {
    return(list(points = variables))
  }
  axes <- Filter(function(k) is.numeric(variables[[k]]), seq_len(dimensions))
  if (!is.null(grid) && length(axes) > 1 && is_crowded(variables[axes], grid)) {
    variables[axes] <- Map(variables[axes], names(variables)[axes], f = function(x, name) {
      round_to_grid(x, grid$ends[[name]] %||% column_range(x), grid_size(axes, grid))
    })
  } else {
    leading <- combination_codes(lapply(variables, utils::head, probe_rows))
    if (max(leading) > 0.9 * length(leading)) {
      return(list(points = variables))
    }
  }
  codes <- combination_codes(variables)
  list(points = lapply(variables, `[`, which(!duplicated(codes))), codes = codes)
}

round_to_grid <- function(x, ends, size) {
  step <- diff(ends) / (size - 1)
  if (step > 0) ends[1] + step * floor((x - ends[1]) / step + 0.5) else x
}
