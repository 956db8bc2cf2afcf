# The sparse benchmark matrices, made on the back end. `share` scales their rows.

counting <- function(n) cumsum(d_zeros(n) + 1) - 1

irregular <- function(n, seed) (43758.5453 * sin(12.9898 * counting(n) + seed)) %% 1

distinct_values <- function(a) `d_values<-`(a, irregular(d_nnz(a), 1) + 0.5)

# Columns that are drawn twice in a row count once.
from_lengths <- function(lengths, cols, columns) {
  n <- sum(lengths)
  d_csr(c(0, cumsum(lengths)), floor(columns(n)), d_zeros(n), c(length(lengths), cols), FALSE)
}

# `steps` has a row for each neighbour of a point, and a column for each axis.
stencil <- function(side, steps, weights) {
  size <- side^ncol(steps)
  k <- counting(size * nrow(steps))
  rows <- k %/% nrow(steps)
  cols <- rows
  inside <- TRUE
  for (axis in seq_len(ncol(steps))) {
    place <- rows %/% side^(axis - 1) %% side + steps[, axis]
    inside <- inside & place >= 0 & place < side
    cols <- cols + steps[, axis] * side^(axis - 1)
  }
  values <- (0 * k + weights)[inside]
  d_convert(d_coo(rows[inside], cols[inside], values, c(size, size), FALSE), "csr")
}

laplacian <- function(side) {
  stencil(side, cbind(c(0, -1, 0, 1, 0), c(-1, 0, 0, 0, 1)), c(-1, -1, 4, -1, -1))
}

sparse_families <- list(
  # 139e6 integers from 1 to 9, in rows whose density varies sixfold.
  counts = function(share) {
    lengths <- round(850 + 4270 * (pattern(50000 * share, 1) + 0.5))
    a <- from_lengths(lengths, 25000, function(n) 25000 * irregular(n, 2))
    `d_values<-`(a, floor(9 * irregular(d_nnz(a), 3)) + 1)
  },
  logcounts = function(share) distinct_values(sparse_families$counts(share)),
  # Five runs of 4 adjacent columns.
  splines = function(share) {
    distinct_values(from_lengths(rep(20, 4e6 * share), 2000, function(n) {
      starts <- 397 * irregular(n / 4, 4) + 400 * 0:4
      outer(0:3, starts, "+")
    }))
  },
  laplace2d = function(share) laplacian(round(3500 * sqrt(share))),
  fem27 = function(share) {
    steps <- as.matrix(expand.grid(-1:1, -1:1, -1:1))
    distinct_values(stencil(round(140 * share^(1 / 3)), steps, 1))
  },
  # 51e6 ones.
  powerlaw = function(share) {
    size <- 3e6 * share
    lengths <- pmin(floor(3 / d_getVector(irregular(size, 5))^0.85), 2e5)
    a <- from_lengths(lengths, size, function(n) size * irregular(n, 6)^3)
    `d_values<-`(a, d_values(a) + 1)
  },
  uniform = function(share) {
    size <- 2e6 * share
    distinct_values(from_lengths(rep(25, size), size, function(n) size * irregular(n, 7)))
  }
)

# After enough products for the matrix to be packed.
steady_seconds <- function(run) {
  replicate(4, run())
  median_seconds(run)
}
