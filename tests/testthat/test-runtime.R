test_that("d_backend reads, sets and returns the old choice", {
  before <- d_backend()
  withr::defer(d_backend(before))
  expect_identical(expect_invisible(d_backend("cpu")), before)
  expect_identical(d_backend(), "cpu")
  expect_identical(d_info()$backend, "cpu")
  expect_refusal(d_backend("gpu"), '`name` must be one of "auto", "cpu", "cuda", not "gpu"')
})

test_that("d_info describes the back end that was asked for", {
  info <- d_info()
  expect_output(print(info), paste0("Back end: ", info$backend))
  expect_match(info$build, "^built (with CUDA|for the CPU alone, because)")
  if (d_backend() == "cuda") {
    expect_identical(info$backend, "cuda")
    expect_gt(info$devices$memory[1], 2^30)
  }
  expect_null(expect_invisible(d_sync()))
})

test_that("without a visible GPU the CPU runs, and asking for one is an error", {
  output <- run_r(CUDA_VISIBLE_DEVICES = "-1", GPUBLAS_BACKEND = "auto", {
    error <- tryCatch(d_backend("cuda"), error = identity)
    product <- d_getVector(d_setMatrix(diag(2)) %*% 3:4)
    cat(class(error)[1], d_backend(), d_info()$backend, product)
  })
  expect_identical(output, "gpublas_error_device auto cpu 3 4")
})

test_that("GPUBLAS_BACKEND=cuda never falls back", {
  output <- run_r(CUDA_VISIBLE_DEVICES = "-1", GPUBLAS_BACKEND = "cuda", {
    cat(class(tryCatch(d_setVector(1), error = identity))[1])
  })
  expect_identical(output, "gpublas_error_device")
})

test_that("objects stay on the back end where they were made", {
  skip_if_not(on_gpu(), "needs a GPU")
  there <- d_setMatrix(diag(2))
  old <- d_backend("cpu")
  withr::defer(d_backend(old))
  expect_output(print(there %*% diag(2)), "on cuda")
  expect_refusal(there %*% d_setMatrix(diag(2)), "`x` is on cuda:1 and `y` is on cpu")
})
