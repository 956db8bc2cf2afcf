# Every routine on the CPU, against base R doing the same. Base R has no band or packed products, so
# there it gets a full matrix whose triangle has as many values, and the results are not compared.
source("routines.R", local = TRUE)
n <- 4096
routines <- blas_routines(n, 2048)
host_values <- routine_values(n)
full_counterparts <- c(
  gbmv = "gemv", sbmv = "symv", spmv = "symv", tbmv = "trmv", tpmv = "trmv", tbsv = "trsv",
  tpsv = "trsv"
)

time_base <- function(routine) {
  operands <- Map(host_values, routine$shapes, f = function(values, shape) {
    if (length(shape) == 1) values[seq_len(shape)] else array(values, shape)
  })
  scope <- list2env(operands)
  side <- NROW(operands$x)
  delayedAssign("upper", upper.tri(diag(side), diag = TRUE), assign.env = scope)
  delayedAssign("symmetric", ifelse(scope$upper, scope$a, t(scope$a)), assign.env = scope)
  delayedAssign("triangle", `diag<-`(scope$a * scope$upper, 1), assign.env = scope)
  run <- as.function(list(routine$base), scope)
  list(checksum = checksum(run()), seconds = median_seconds(run))
}
base <- lapply(Filter(function(routine) !is.null(routine$base), routines), time_base)

time_routines(routines, host_values, function(name, case, run, tolerance) {
  same <- name %in% names(base)
  peer <- base[[if (same) name else full_counterparts[[name]]]]
  difference <- if (same) abs(checksum(run()) / peer$checksum - 1) else NA
  result_row(
    case, median_seconds(run), "base R", peer$seconds, 1, difference, if (same) tolerance else NA
  )
})
