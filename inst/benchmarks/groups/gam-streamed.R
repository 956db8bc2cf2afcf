# panel at 1e8 rows, as ten copies of 1e7, under a memory limit of 2 GiB and without one.
source("gam-cases.R", local = TRUE)
model <- models$gam_model("panel", 1e7)
model$data <- list2DF(lapply(model$data, rep, 10))
job <- models$gam_job("exact", model, fitters, d_threads())
old_limit <- d_memory_limit(2^31)
streamed <- models$time_gam_job(job)
message(sprintf("Peak back-end memory so far: %.0f MiB", d_memory()$peak / 2^20))
d_memory_limit(old_limit)
resident <- models$time_gam_job(job)
result_row(
  "panel 1e8 in 2 GiB", streamed$seconds, "resident", resident$seconds, 1 / 3,
  abs(streamed$value / resident$value - 1), 1e-8
)
