# Times gpublas beside its strongest peers, and writes one CSV file for each group.
# Usage: Rscript run.R OUTPUT_FOLDER GROUP...     The groups are the files of groups/.
library(gpublas)
arguments <- commandArgs(trailingOnly = TRUE)
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
output <- normalizePath(arguments[1], mustWork = TRUE)
setwd(dirname(script))
source("measure.R")

info <- d_info()
if (info$backend != "cpu" && any(grepl("-(cpu|cluster)$", arguments[-1]))) {
  stop("The groups for the CPU need GPUBLAS_BACKEND=cpu.")
}
processor <- grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)[1]
setting <- list(
  backend = info$backend, gpu = if (info$backend == "cuda") info$devices$name[d_device()] else "",
  cpu = sub(".*: ", "", processor), threads = d_threads(),
  blas = basename(extSoftVersion()[["BLAS"]]),
  versions = toString(
    c(paste(names(info$versions), info$versions), paste("mgcv", packageVersion("mgcv")))
  )
)

options(width = 150)
for (group in arguments[-1]) {
  results <- source(file.path("groups", paste0(group, ".R")), local = new.env())$value
  results$speedup <- results$peer_seconds / results$seconds
  compared <- !is.na(results$tolerance)
  agrees <- (results$difference <= results$tolerance) %in% TRUE
  results$met <- results$speedup >= results$target & (agrees | !compared)
  write.csv(cbind(results, setting), file.path(output, paste0(group, ".csv")), row.names = FALSE)
  print(results[names(results) != "tolerance"], digits = 3, row.names = FALSE)
  gc()
}
