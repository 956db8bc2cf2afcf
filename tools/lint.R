# Lints all R code. The installed package and the test helpers supply the names that files share.
library(testthat)
library(gpublas)
for (helper in Sys.glob(c("tests/testthat/helper-*.R", "inst/benchmarks/measure.R"))) source(helper)
folders <- c("R", "tests", "inst", "demo", "tools", "data-raw")
files <- list.files(folders, "[.]R$", recursive = TRUE, full.names = TRUE)
found <- Filter(length, lapply(files, lintr::lint))
invisible(lapply(found, print))
quit(status = as.integer(length(found) > 0))
