library(testthat)
library(gpublas)

test_check("gpublas", filter = Sys.getenv("GPUBLAS_TEST_OMIT", "^$"), invert = TRUE)
