library(gpublas)
print(d_info())

# A matrix product: upload, multiply, download.
n <- 2000
a <- matrix(rnorm(n * n), n)
on_device <- d_setMatrix(a)
print(d_gemm(on_device, on_device, transa = "T"))
seconds <- system.time(product <- d_getMatrix(on_device %*% on_device))[["elapsed"]]
difference <- max(abs(product[, 1] - a %*% a[, 1]))
cat(sprintf("%d x %d product: %.3f s, within %.0e of base R\n", n, n, seconds, difference))

# Which flights arrive more than 15 minutes late?
invisible(loadNamespace("mgcv"))
flights <- nyc_flights
seconds <- system.time(fit <- d_bam(
  arr_delay > 15 ~ origin + s(minute, by = origin, bs = "cr") + s(day, bs = "cr", k = 100) +
    s(distance, bs = "cr") + s(carrier, bs = "re") + s(dest, bs = "re"),
  family = binomial(), data = flights
))[["elapsed"]]
print(summary(fit))
cat(sprintf(
  "Fitted %d coefficients to %d rows in %.2f s on the %s back end\n",
  length(coef(fit)), nobs(fit), seconds, fit$backend
))
