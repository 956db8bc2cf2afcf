# Sparse products on the CPU against Matrix, on a tenth of the rows. The target is for two threads.
families <- new.env()
source("sparse-families.R", local = families)

do.call(rbind, lapply(names(families$sparse_families), function(name) {
  a <- families$sparse_families[[name]](0.1)
  host <- d_getSparse(a)
  products <- list("A x" = `%*%`, "A'x" = crossprod)
  do.call(rbind, Map(names(products), products, rev(dim(a)), f = function(case, f, n) {
    x <- pattern(n, 1)
    placed <- d_setVector(x)
    theirs <- function() as.vector(if (case == "A x") host %*% x else Matrix::crossprod(host, x))
    result_row(
      paste(name, case), families$steady_seconds(function() f(a, placed)), "Matrix",
      median_seconds(theirs), 2, abs(checksum(f(a, placed)) / checksum(theirs()) - 1)
    )
  }))
}))
