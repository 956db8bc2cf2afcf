# The suite runs on the back end that GPUBLAS_BACKEND names.

on_gpu <- function() d_info()$backend == "cuda"

random_matrix <- function(rows, cols) matrix(rnorm(rows * cols), rows, cols)

expect_refusal <- function(code, pattern, kind = "argument") {
  error <- testthat::expect_error(code, pattern, class = paste0("gpublas_error_", kind))
  testthat::expect_s3_class(error, "gpublas_error")
}

# Prints the user's call and the message, for snapshots.
show_error <- function(code) {
  error <- tryCatch(code, gpublas_error = identity)
  writeLines(c(deparse1(conditionCall(error)), conditionMessage(error)))
}

# Runs R code in a fresh process with these environment variables, and returns what it prints.
run_r <- function(code, ...) {
  script <- withr::local_tempfile(lines = c("library(gpublas)", deparse(substitute(code))))
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "", ...)
  system2(file.path(R.home("bin"), "Rscript"), script, stdout = TRUE, stderr = TRUE, timeout = 120)
}

# One of the files that are not shipped, in the folder that GPUBLAS_TEST_DATA names.
test_data_path <- function(folder, file) {
  path <- file.path(Sys.getenv("GPUBLAS_TEST_DATA"), folder, file)
  testthat::skip_if_not(file.exists(path), "GPUBLAS_TEST_DATA is not set")
  path
}

real_data <- function(name) get(load(test_data_path("gamair", paste0(name, ".rda"))))
