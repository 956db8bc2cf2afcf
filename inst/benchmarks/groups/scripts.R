# Base R scripts from host data to host result, against their translations to CuPy; and the jobs for
# which the frameworks' obvious call is slow.
peers <- rbind(read_peer("python3", "-B peers/scripts.py"), cublas_peer("potri", 4000))

ridge <- function(x, y) solve(crossprod(x) + diag(0.1, ncol(x)), crossprod(x, y))

logistic <- function(x, y) {
  beta <- rep(0, ncol(x))
  repeat {
    mu <- plogis(drop(x %*% beta))
    step <- drop(solve(crossprod(x, x * (mu * (1 - mu))), crossprod(x, y - mu)))
    beta <- beta + step
    if (max(abs(step)) < 1e-8) {
      return(beta)
    }
  }
}

power <- function(a) {
  v <- rep(1, ncol(a))
  for (k in 1:100) {
    v <- a %*% v
    v <- v / sqrt(sum(v^2))
  }
  v
}

x <- matrix(pattern(1e8, 1), ncol = 100)
y <- as.double(x[, 1] + x[, 2] > 3 * pattern(1e6, 2))
a <- matrix(x + 0.5, 1e4)
tall <- d_setMatrix(matrix(pattern(2e8, 1), ncol = 20))
factor <- d_setMatrix(matrix(pattern(4000^2, 1) / 100, 4000) + diag(4000))
runs <- list(
  "ridge regression" = function() as.vector(ridge(d_setMatrix(x), y)),
  "logistic regression" = function() as.vector(logistic(d_setMatrix(x), d_setVector(y))),
  "power iteration" = function() as.vector(power(d_setMatrix(a))),
  crossprod = function() crossprod(tall), cor = function() cor(tall),
  chol2inv = function() chol2inv(factor)
)
do.call(rbind, Map(names(runs), runs, c(2, 2, 2, 2, 2, 1.5), f = function(case, run, target) {
  against(peers, case, run, checksum(run()), target, tolerance = 1e-7)
}))
