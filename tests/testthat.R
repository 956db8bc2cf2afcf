library(testthat)
library(gpublas)

test_check("gpublas")
