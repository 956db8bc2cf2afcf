# Each BLAS routine's call on large operands, and base R doing the same. peers/cublas.cpp has the
# same calls. `a` is small enough for a unit triangle to be well conditioned.

routine <- function(shapes, call, base) {
  list(shapes = shapes, call = substitute(call), base = substitute(base))
}

# `n` is the side of a level 2 matrix, which has as many elements as a level 1 vector.
blas_routines <- function(n, n3) {
  long <- list(a = n^2, x = n^2, out = n^2)
  full <- list(a = c(n, n), x = n, out = n)
  packed <- list(a = n * (n + 1) / 2, x = n, out = n)
  band <- list(a = c(n / 16, n * 8), x = n * 8, out = n * 8)
  update <- list(a = n, x = n, out = c(n, n))
  packed_update <- list(a = n, x = n, out = n * (n + 1) / 2)
  square <- list(a = c(n3, n3), x = c(n3, n3), out = c(n3, n3))
  wide <- list(a = c(n, n), x = c(n, n), out = c(n, n))
  # nolint start: object_usage_linter.
  list(
    asum = routine(long, d_asum(x), sum(abs(x))),
    nrm2 = routine(long, d_nrm2(x), sqrt(crossprod(x))),
    dot = routine(long, d_dot(x, x), crossprod(x, x)),
    iamax = routine(long, d_iamax(x), which.max(abs(x))),
    iamin = routine(long, d_iamin(x), which.min(abs(x))),
    scal = routine(long, d_scal(out, -1), -1 * out),
    axpy = routine(long, d_axpy(x, out, 0.5), 0.5 * x + out),
    copy = routine(long, d_copy(x, out), c(x)),
    swap = routine(long, d_swap(x, out)$y, list(c(out), c(x))[[2]]),
    rot = routine(
      long, d_rot(x, out, 0.6, 0.8)$y, list(0.6 * x + 0.8 * out, 0.6 * out - 0.8 * x)[[2]]
    ),
    rotm = routine(
      long, d_rotm(x, out, c(-1, 0.6, 0.8, 0.8, -0.6))$y,
      list(0.6 * x + 0.8 * out, 0.8 * x - 0.6 * out)[[2]]
    ),
    gemv = routine(full, d_gemv(a, x, out), a %*% x),
    gemv_t = routine(full, d_gemv(a, x, out, trans = "T"), crossprod(a, x)),
    gbmv = routine(band, d_gbmv(a, x, out, kl = 0, ku = nrow(a) - 1), NULL),
    symv = routine(full, d_symv(a, x, out), symmetric %*% x),
    sbmv = routine(band, d_sbmv(a, x, out), NULL),
    spmv = routine(packed, d_spmv(a, x, out), NULL),
    trmv = routine(full, d_trmv(a, out, diag = "U"), triangle %*% out),
    tbmv = routine(band, d_tbmv(a, out, diag = "U"), NULL),
    tpmv = routine(packed, d_tpmv(a, out, diag = "U"), NULL),
    trsv = routine(full, d_trsv(a, out, diag = "U"), backsolve(triangle, out)),
    tbsv = routine(band, d_tbsv(a, out, diag = "U"), NULL),
    tpsv = routine(packed, d_tpsv(a, out, diag = "U"), NULL),
    ger = routine(update, d_ger(x, a, out), out + tcrossprod(x, a)),
    syr = routine(update, d_syr(x, out), out + upper * tcrossprod(x)),
    spr = routine(packed_update, d_spr(x, out), out + tcrossprod(x)[upper]),
    syr2 = routine(update, d_syr2(x, a, out), out + upper * tcrossprod(cbind(x, a), cbind(a, x))),
    spr2 = routine(
      packed_update, d_spr2(x, a, out), out + tcrossprod(cbind(x, a), cbind(a, x))[upper]
    ),
    gemm = routine(square, d_gemm(a, x, out), a %*% x),
    symm = routine(square, d_symm(a, x, out), symmetric %*% x),
    syrk = routine(square, d_syrk(x), tcrossprod(x)),
    syr2k = routine(square, d_syr2k(a, x), (function(half) half + t(half))(tcrossprod(a, x))),
    trmm = routine(square, d_trmm(a, out, diag = "U"), triangle %*% out),
    trsm = routine(square, d_trsm(a, out, diag = "U"), backsolve(triangle, out)),
    geam = routine(wide, d_geam(a, x, out, beta = 1, transb = "T"), a + t(x)),
    dgmm = routine(list(a = c(n, n), x = n, out = c(n, n)), d_dgmm(a, x, out), a * x)
  )
  # nolint end
}

routine_values <- function(n) {
  list(a = pattern(n^2, 1) / n, x = pattern(n^2, 2), out = pattern(n^2, 3))
}

# Calls row(name, case, run, tolerance) for each routine in each precision, on fresh operands.
time_routines <- function(routines, host_values, row) {
  rows <- list()
  for (type in c("double", "float")) {
    values <- lapply(host_values, d_setVector, type)
    for (name in names(routines)) {
      operands <- Map(shaped, values, routines[[name]]$shapes, type)
      run <- as.function(list(routines[[name]]$call), list2env(operands))
      case <- paste(name, type)
      rows[[case]] <- row(name, case, run, c(double = 1e-9, float = 1e-3)[[type]])
      lapply(operands, d_free)
    }
  }
  do.call(rbind, rows)
}
