# R's own functions on square matrices, against the better of CuPy and PyTorch on the same layout.
source("operations.R", local = TRUE)
against_frameworks(c("16,16,double", "8192,8192,double"))
