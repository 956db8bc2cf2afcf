# The CPU back end against mgcv, with `discrete` the same on both sides.
source("gam-cases.R", local = TRUE)
workloads <- c("additive", "panel", "spacetime", "flights")
rbind(
  gam_cases(workloads, c(1e6, 1e6, 1e6, 0), "discrete", "discrete", 3),
  gam_cases("aircraft", 0, "discrete", "discrete", 3, limit = 120),
  gam_cases(workloads, c(1e6, 7e4, 4e4, 0), "exact", "exact", 10),
  gam_cases("aircraft", 1500, "exact", "exact", 10, limit = 120),
  gam_cases("additive", 1000, "exact", "exact", 1)
)
