# The lines of sparse-operations.txt, against CuPy on a GPU and against Matrix on the CPU.
library(Matrix)
on_gpu <- d_info()$backend == "cuda"
sides <- c(1009, if (on_gpu) 2000003 else 300007)
calls <- sub(" [|] .*", "", readLines("sparse-operations.txt")[-1])
peers <- if (on_gpu) read_peer("python3", c("-B peers/sparse_operations.py", sides))

triples <- function(side, step) {
  entry <- seq_len(7 * side) - 1
  i <- entry %/% 7
  j <- (i + entry %% 7 * step * (1 + i %% 5)) %% side
  list(i = as.integer(i), j = as.integer(j), x = pattern(7 * side, step) + 1)
}

in_matrix <- list(
  d_convert = function(a, format) as(a, if (format == "coo") "TsparseMatrix" else "RsparseMatrix"),
  d_csr = function(p, j, x, dim, index1) sparseMatrix(j, p = p, x = x, dims = dim, index1 = index1),
  d_coo = function(i, j, x, dim, index1) {
    sparseMatrix(i, j, x = x, dims = dim, index1 = index1, repr = "T")
  }
)

size <- function(result) sum(abs(result))

do.call(rbind, lapply(sides, function(side) {
  dense <- c(triples(side, 3), list(offsets = 7L * (0:side), v = pattern(side, 3)))
  sparse <- lapply(c(a = 3, b = 2), function(step) {
    do.call(sparseMatrix, c(triples(side, step), list(dims = c(side, side), index1 = FALSE)))
  })
  k <- list(k = (seq_len(side %/% 2) * 11 - 11) %% side + 1)
  placed <- list2env(c(lapply(dense, d_setVector), lapply(sparse, d_setSparse, format = "csr"), k))
  on_host <- list2env(c(dense, sparse, k, in_matrix))
  do.call(rbind, lapply(calls, function(code) {
    case <- paste(code, "at", side)
    ours <- as.function(list(str2lang(code)), placed)
    if (on_gpu) {
      return(against(peers, case, ours, size(ours()), 0.95))
    }
    theirs <- as.function(list(str2lang(code)), on_host)
    difference <- relative_gap(size(ours()), size(theirs()))
    result_row(case, median_seconds(ours), "Matrix", median_seconds(theirs), 1 / 1.1, difference)
  }))
}))
