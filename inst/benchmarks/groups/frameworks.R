# Against the better of CuPy and PyTorch: upload two matrices, multiply and download; and one small
# product into an existing output.
sizes <- c(1024, 4096, 8192)
peers <- read_peer("python3", c("-B peers/frameworks.py", sizes))
square <- function(n, seed) matrix(pattern(n^2, seed), n)

round_trips <- lapply(sizes, function(n) {
  a <- square(n, 1)
  b <- square(n, 2)
  run <- function() d_getMatrix(d_setMatrix(a) %*% d_setMatrix(b))
  against(peers, paste("round trip", n), run, sum(abs(run())), target = if (n == 8192) 4 else 1)
})

a <- d_setMatrix(square(16, 1))
b <- d_setMatrix(square(16, 2))
out <- d_zeros(16, 16)
run <- function() d_gemm(a, b, out)
do.call(rbind, c(round_trips, list(against(peers, "product 16", run, d_asum(run()), target = 2))))
