# What the benchmark groups share. The programs in peers/ time and make their inputs the same way.

elapsed <- function(run, calls = 1) {
  start <- Sys.time()
  for (i in seq_len(calls)) run()
  d_sync()
  as.double(Sys.time() - start, units = "secs")
}

# Seconds for one call: after a warm-up, the median of 7 batches of at least 10 ms, or of 3 calls
# where one takes over 0.1 s, or one call where that takes over 1 s. Heavy calls warm up for 0.3 s,
# by when a GPU has met its power limit.
median_seconds <- function(run) {
  elapsed(run)
  once <- elapsed(run)
  if (once > 1) {
    return(once)
  }
  calls <- ceiling(0.01 / once)
  if (once > 0.001) {
    elapsed(run, floor(0.3 / once))
  }
  stats::median(replicate(if (once > 0.1) 3 else 7, elapsed(run, calls))) / calls
}

# Irregular values in [-0.5, 0.5) that C++ and Python can repeat exactly.
pattern <- function(n, seed) {
  period <- 1000003
  k <- seq_len(min(n, period)) - 1
  rep_len(((k * k) %% period * 7919 + k * seed * 104729) %% period / period - 0.5, n)
}

# A device object of this shape, filled from the start of a device vector.
shaped <- function(values, shape, type = "double") {
  d_copy(
    d_view(values, seq_len(prod(shape))), d_zeros(shape[1], if (length(shape) > 1) shape[2], type)
  )
}

positive_definite <- function(x) crossprod(x) / nrow(x) + diag(d_setVector(rep(1, ncol(x))))

relative_gap <- function(ours, theirs) if (isTRUE(ours == theirs)) 0 else abs(ours / theirs - 1)

# One row of results. `difference` is relative, between our result and the peer's.
result_row <- function(case, seconds, peer, peer_seconds, target, difference, tolerance = 1e-9) {
  data.frame(case, seconds, peer, peer_seconds, target, difference, tolerance)
}

# A peer prints lines of case, peer, seconds and the sum of its result's absolute values.
# After `limit` seconds it is stopped, and what it has printed stands.
read_peer <- function(command, arguments, limit = 0) {
  lines <- suppressWarnings(system2(command, arguments, stdout = TRUE, timeout = limit))
  stopifnot(attr(lines, "status") == 124)
  utils::read.csv(
    text = lines, header = FALSE, col.names = c("case", "peer", "seconds", "checksum")
  )
}

cublas_peer <- function(...) {
  program <- file.path(tempdir(), "cublas")
  if (!file.exists(program)) {
    flags <- "-O2 -std=c++20 peers/cublas.cpp -lcublas -lcusolver -o"
    stopifnot(system2("nvcc", c(flags, program)) == 0)
  }
  read_peer(program, c(...))
}

# Our row for a case, against the fastest of the peers that ran it.
against <- function(peers, case, run, checksum, target, tolerance = 1e-9) {
  force(checksum)
  peers <- peers[peers$case == case, ]
  best <- peers[which.min(peers$seconds), ]
  difference <- relative_gap(checksum, best$checksum)
  result_row(case, median_seconds(run), best$peer, best$seconds, target, difference, tolerance)
}

checksum <- function(result) {
  if (is.atomic(result)) sum(abs(as.double(result))) else d_asum(d_clone(result, "double"))
}
