# The lines of operations.txt, against the better of CuPy and PyTorch on the same layout.
sizes <- c(16, 8192)
peers <- read_peer("python3", c("-B peers/operations.py", sizes))
calls <- sub(" [|] .*", "", readLines("operations.txt")[-1])

inputs <- function(n) {
  x <- d_setMatrix(matrix(pattern(n^2, 1), n))
  s <- positive_definite(x)
  corner <- function(x, side) x[seq_len(side), seq_len(side)]
  block <- d_getMatrix(positive_definite(corner(x, 16)))
  list(
    x = x, y = d_setMatrix(matrix(pattern(n^2, 2), n)), v = d_setVector(pattern(n, 3)), s = s,
    m = x > 0, u = chol(s), h = corner(s, min(n, 4096)), a = corner(x, floor(sqrt(n))),
    b = d_setArray(array(block, c(16, 16, max(n^2 / 1024, 1)))), k = (0:(n - 1) * 7) %% n + 1
  )
}

do.call(rbind, lapply(sizes, function(n) {
  scope <- list2env(inputs(n))
  do.call(rbind, lapply(calls, function(code) {
    run <- as.function(list(str2lang(code)), scope)
    against(peers, paste(code, "at", n), run, checksum(run()), 0.95, tolerance = 1e-7)
  }))
}))
