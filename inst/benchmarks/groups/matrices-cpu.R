# R's own functions on the CPU back end, against the same calls on R matrices.
old_backend <- d_backend("cpu")
on_arrays <- expression(
  x + x, x > 0, exp(x), plogis(x), is.na(x), sum(x), max(x), rowSums(x), colSums(x), cumsum(x),
  t(x),
  x[-1, ], x[x > 0], cbind(x, x), rbind(x, x), norm(x), sweep(x, 2, colMeans(x))
)
on_squares <- expression(
  crossprod(x), cor(x), chol(x), chol2inv(x), solve(x), determinant(x)$modulus, qr.R(qr(x)),
  eigen(x, TRUE)$values, svd(x)$d
)

compare <- function(calls, x) {
  inputs <- list(d_setMatrix(x), x)
  do.call(rbind, lapply(calls, function(code) {
    runs <- lapply(inputs, function(x) function() eval(code, list(x = x)))
    sums <- vapply(runs, function(run) sum(abs(run())), 0)
    result_row(
      paste(deparse1(code), paste(dim(x), collapse = " x ")), median_seconds(runs[[1]]), "base R",
      median_seconds(runs[[2]]), 1 / 1.1, abs(sums[1] - sums[2]) / max(sums[2], 1)
    )
  }))
}

values <- pattern(9e6, 1)
results <- do.call(rbind, c(
  lapply(c(3000, 2.25e6, 4), function(rows) compare(on_arrays, matrix(values, rows))),
  list(compare(on_squares, crossprod(matrix(values, ncol = 1500)) + diag(1500)))
))
d_backend(old_backend)
results
