# The exact d_bam() against bam(discrete = TRUE), which needs some six minutes for these. The
# geometric mean of the ratios should reach 100.
source("gam-cases.R", local = TRUE)
gam_cases(
  c("additive", "panel", "spacetime", "aircraft"), c(1e7, 5e6, 1e6, 0), "exact", "discrete", 30,
  limit = c(0, 0, 0, 110)
)
