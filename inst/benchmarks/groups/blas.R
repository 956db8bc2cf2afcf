# Every routine on the GPU, against cuBLAS called from C++.
source("routines.R", local = TRUE)
n <- 8192
routines <- blas_routines(n, 4096)
routines$syrk$call <- quote(d_syrk(x, out))
routines$syr2k$call <- quote(d_syr2k(a, x, out))
routines$gemm_8192 <- list(shapes = routines$geam$shapes, call = routines$gemm$call)
peers <- cublas_peer("blas", n, 4096)

time_routines(routines, routine_values(n), function(name, case, run, tolerance) {
  against(
    peers, case, run, checksum(run()), if (startsWith(name, "gemm")) 0.98 else 0.95, tolerance
  )
})
