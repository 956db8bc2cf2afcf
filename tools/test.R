# Runs the tests of the installed package. An argument selects test files by a regular expression.
filter <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter, package = "gpublas", load_package = "installed",
  reporter = "check", stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!failed & !results$skipped), sum(failed), sum(results$skipped)
))
quit(status = as.integer(any(failed)))
