# d_gam() against gam(), both by REML.
source("gam-cases.R", local = TRUE)
target <- if (d_info()$backend == "cuda") 100 else 10
gam_cases(
  c("additive", "panel", "spacetime", "additive"), c(1e6, 2e4, 2e4, 400), "gam", "gam",
  c(target, target, target, 1), limit = c(0, 120, 120, 0)
)
