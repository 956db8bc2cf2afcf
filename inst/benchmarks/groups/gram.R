# X'WX for an X of 2 GiB, against cuBLAS's dgmm followed by the better of gemm and syrk. The odd
# widths also have an odd number of rows.
widths <- c(5, 10, 20, 37, 50, 75, 100, 129, 150, 200, 300, 500, 1000, 2000)
heights <- 2^28 %/% widths %/% 32 * 32 - (widths %in% c(37, 129))
cases <- sprintf("%.0fx%.0f", heights, widths)
peers <- cublas_peer("gram", cases)
values <- d_setVector(pattern(2^28, 1))
weights <- d_setVector(pattern(max(heights), 2) + 1)

do.call(rbind, Map(heights, widths, cases, f = function(n, p, case) {
  x <- shaped(values, c(n, p))
  w <- shaped(weights, n)
  on.exit(lapply(list(x, w), d_free))
  run <- function() d_gram(x, w = w)
  against(peers, case, run, d_asum(run()), target = if (p <= 200) 2.5 else 1)
}))
