# 1000 iterations of conjugate gradients on a square grid, set-up included, against CuPy's.
families <- new.env()
source("sparse-families.R", local = families)
sides <- c(300, 2000)
peers <- read_peer("python3", c("-B peers/conjugate.py", sides))

do.call(rbind, Map(sides, c(10, 2), f = function(side, target) {
  a <- families$laplacian(side)
  b <- d_setVector(pattern(side^2, 1))
  run <- function() suppressWarnings(d_cg(a, b, tol = 1e-30, maxit = 1000))$x
  against(peers, paste("grid", side), run, checksum(run()), target, tolerance = 1e-6)
}))
