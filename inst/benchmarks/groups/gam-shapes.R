# Predictions with standard errors, many smooths and many coefficients.
source("gam-cases.R", local = TRUE)
gam_cases(
  c("panel", "smooths", "wide"), c(1e6, 1e6, 2e5), c("predict", "exact", "exact"),
  c("predict", "discrete", "discrete"), c(30, 1, 1), limit = c(0, 15, 15)
)
