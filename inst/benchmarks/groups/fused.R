# d_reduce() against PyTorch's separate kernels and cupy.fuse; d_map() against a copy; a small call.
n <- 1e8
peers <- read_peer("python3", c("-B peers/fused.py", sprintf("%.0f", n)))
x <- d_setVector(pattern(n, 1))
y <- d_setVector(pattern(n, 2))
run <- function() d_reduce(function(x) exp(-x * x / 2) * x + 1, x)
message(sprintf("The first call, which compiles: %.3g s", elapsed(run)))

rate <- 0.5
combine <- function(x, y) d_map(function(x, y) if (x > y) rate * x else y, x, y)
small <- d_setVector(pattern(256, 1))
copy <- median_seconds(function() d_copy(x, y))
rbind(
  against(peers, "unfused", run, run(), 5), against(peers, "fused", run, run(), 1),
  result_row(
    "map", median_seconds(function() d_free(combine(x, y))), "copy of as many bytes", 1.5 * copy,
    0.85, 0, NA
  ),
  result_row(
    "small map", median_seconds(function() combine(small, small)), "30 us", 30e-6, 1, 0, NA
  ),
  result_row(
    "small reduction", median_seconds(function() d_reduce(function(x) rate * x, small)), "30 us",
    30e-6, 1, 0, NA
  )
)
