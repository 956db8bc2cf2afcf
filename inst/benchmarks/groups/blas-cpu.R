# Every routine on the CPU, against base R doing the same. Base R has no band or packed products, so
# there it gets a full matrix whose triangle has as many values, and the results are not compared.
source("routines.R", local = TRUE)
old_backend <- d_backend("cpu")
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

rows <- list()
for (type in c("double", "float")) {
  values <- lapply(host_values, d_setVector, type)
  for (name in names(routines)) {
    operands <- Map(shaped, values, routines[[name]]$shapes, type)
    run <- as.function(list(routines[[name]]$call), list2env(operands))
    peer <- base[[if (name %in% names(base)) name else full_counterparts[[name]]]]
    difference <- if (name %in% names(base)) abs(checksum(run()) / peer$checksum - 1) else NA
    case <- paste(name, type)
    tolerance <- if (name %in% names(base)) c(double = 1e-9, float = 1e-3)[[type]] else NA
    rows[[case]] <- result_row(
      case, median_seconds(run), "base R", peer$seconds, 1, difference, tolerance
    )
    lapply(operands, d_free)
  }
}
d_backend(old_backend)
do.call(rbind, rows)
