# How time and memory grow with the rows. The larger data repeat the smaller, which is quicker than
# drawing them. The time is held against a minute for 1e8 rows, and that of a summary against
# its fit.
source("gam-cases.R", local = TRUE)
model <- models$gam_model("panel", 1e7)

host_bytes <- function(field) {
  1024 * as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
}

growth <- do.call(rbind, lapply(c(1, 10), function(copies) {
  data <- list2DF(lapply(model$data, rep, copies))
  gc()
  writeLines("5", "/proc/self/clear_refs") # resets the peak
  before <- host_bytes("VmRSS")
  seconds <- system.time(fit <- d_bam(model$formula, model$family, data))[["elapsed"]]
  # The model frame shares the data's columns.
  returned <- utils::object.size(fit[names(fit) != "model"])
  message(sprintf(
    "%g rows: data %.0f MiB, result %.0f, other host memory at its peak %.0f, back end %.0f",
    nrow(data), utils::object.size(data) / 2^20, returned / 2^20,
    (host_bytes("VmHWM") - before - returned) / 2^20, d_memory()$peak / 2^20
  ))
  result_row(paste("panel", nrow(data)), seconds, "allowance", 6 * copies, 1, NA, NA)
}))

model <- models$gam_model("aircraft", 0)
fitting <- models$time_gam_job(function() d_bam(model$formula, model$family, model$data))
summarising <- models$time_gam_job(function() summary(fitting$value))
rbind(
  growth, result_row("aircraft summary", summarising$seconds, "fit", fitting$seconds, 0.1, NA, NA)
)
