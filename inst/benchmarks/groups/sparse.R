# Sparse products against cuSPARSE's fastest format, algorithm and layout. The geometric means of
# the ratios should reach 1.5 for A x and for A B, and 3 for A'x.
families <- new.env()
source("sparse-families.R", local = families)
library_file <- file.path(tempdir(), "cusparse.so")
flags <- "-O2 -std=c++20 -shared -Xcompiler -fPIC peers/cusparse.cu -lcusparse -o"
stopifnot(system2("nvcc", c(paste0("-I", R.home("include")), flags, library_file)) == 0)
dyn.load(library_file)

cusparse <- function(a, x, widths = 1L, transposed = FALSE) {
  parts <- lapply(d_parts(a, index1 = FALSE), d_getVector)
  .Call("time_cusparse", parts[[1]], parts[[2]], parts[[3]], dim(a), x, widths, transposed)
}

compare <- function(case, a, x, width, trans, peer, target) {
  operand <- outer(d_setVector(x), rep(1, width))
  out <- d_zeros(dim(a)[if (trans == "N") 1 else 2], width)
  seconds <- families$steady_seconds(function() d_csrmm(a, operand, out, trans = trans))
  result_row(case, seconds, peer[[1]], peer[[2]], target, abs(d_asum(out) / width / peer[[3]] - 1))
}

do.call(rbind, lapply(names(families$sparse_families), function(name) {
  a <- families$sparse_families[[name]](1)
  x <- pattern(ncol(a), 1)
  y <- pattern(nrow(a), 2)
  operands <- list(d_setVector(x), d_zeros(nrow(a)))
  gc()
  before <- d_memory()$used
  early <- replicate(5, elapsed(function() d_csrmv(a, operands[[1]], operands[[2]])))
  message(sprintf(
    "%s: %.3g entries in %.0f MiB, and %.0f more once packed. The first five products: %s ms", name,
    d_nnz(a), d_bytes(a) / 2^20, (d_memory()$used - before) / 2^20, toString(signif(1e3 * early, 3))
  ))
  peers <- cusparse(a, x, c(1L, 8L, 50L))
  rbind(
    compare(paste(name, "A x"), a, x, 1, "N", peers[[1]], if (name == "counts") 3 else 0.95),
    compare(paste(name, "A B, 8"), a, x, 8, "N", peers[[2]], 0),
    compare(paste(name, "A B, 50"), a, x, 50, "N", peers[[3]], 0),
    compare(paste(name, "A'x"), a, y, 1, "T", cusparse(a, y, transposed = TRUE)[[1]], 0),
    compare(paste(name, "A'x, given A'"), a, y, 1, "T", cusparse(d_convert(t(a), "csr"), y)[[1]], 0)
  )
}))
