# Every routine on the GPU, against cuBLAS called from C++.
source("routines.R", local = TRUE)
n <- 8192
routines <- blas_routines(n, 4096)
routines$syrk$call <- quote(d_syrk(x, out))
routines$syr2k$call <- quote(d_syr2k(a, x, out))
routines$gemm_8192 <- list(shapes = routines$geam$shapes, call = routines$gemm$call)
peers <- cublas_peer("blas", n, 4096)
host_values <- routine_values(n)

rows <- list()
for (type in c("double", "float")) {
  values <- lapply(host_values, d_setVector, type)
  for (name in names(routines)) {
    operands <- Map(shaped, values, routines[[name]]$shapes, type)
    run <- as.function(list(routines[[name]]$call), list2env(operands))
    target <- if (startsWith(name, "gemm")) 0.98 else 0.95
    tolerance <- c(double = 1e-9, float = 1e-3)[[type]]
    case <- paste(name, type)
    rows[[case]] <- against(peers, case, run, checksum(run()), target, tolerance)
    lapply(operands, d_free)
  }
}
do.call(rbind, rows)
