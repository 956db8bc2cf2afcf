# The exact d_bam() against bam(discrete = TRUE).
source("gam-cases.R", local = TRUE)
gam_cases(c("flights", "panel"), c(0, 1e6), "exact", "discrete", 5, tolerance = 1e-3)
