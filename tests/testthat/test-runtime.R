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

test_that("d_device and d_threads read, set and check", {
  expect_identical(c(d_device(), expect_invisible(d_device(1))), c(1L, 1L))
  expect_refusal(d_device(99), "`index` is 99, but", "device")
  expect_refusal(d_device(0), "`index` must be a whole number")
  before <- d_threads()
  expect_identical(expect_invisible(d_threads(1)), before)
  expect_identical(d_threads(before), 1L)
  expect_refusal(d_threads(1.5), "`n` must be a whole number from 1 to 1024")
  expect_identical(run_r(SLURM_CPUS_PER_TASK = "1", cat(d_threads())), "1")
  expect_identical(run_r(OMP_THREAD_LIMIT = "1", cat(d_threads())), "1")
})

test_that("forked children work on the CPU, and leave the parent's objects intact", {
  output <- run_r(GPUBLAS_BACKEND = if (d_backend() == "cpu") "cpu" else "auto", {
    x <- d_setVector(rep(1, 1e6))
    garbage <- d_zeros(10)
    replies <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
      rm(garbage, envir = globalenv())
      gc()
      d_sync()
      inherited <- tryCatch(d_asum(x), gpublas_error_device = function(e) "refused")
      paste(d_info()$backend, d_threads(), d_asum(rep(2, 1e6)), inherited)
    })
    cat(unique(unlist(replies)), d_asum(x), d_asum(garbage))
  })
  expect_identical(output, paste("cpu 1 2e+06", if (on_gpu()) "refused" else "1e+06", "1e+06 0"))
})

test_that("a fault that poisons the CUDA context says that R must restart", {
  skip_if_not(on_gpu() && nzchar(Sys.which("nvcc")), "needs a GPU and nvcc")
  skip_if(nzchar(Sys.getenv("GPUBLAS_TEST_SANITIZER")), "the fault is deliberate")
  library <- withr::local_tempfile(fileext = ".so")
  source <- withr::local_tempfile(fileext = ".cu", lines = c(
    "__global__ void write_to(int* address) { *address = 1; }",
    'extern "C" void fault() { write_to<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }'
  ))
  system2("nvcc", c("-shared -Xcompiler -fPIC", source, "-o", library))
  output <- run_r(LIBRARY = library, {
    x <- d_setVector(1:3)
    dyn.load(Sys.getenv("LIBRARY"))
    invisible(.C("fault"))
    for (call in expression(d_getVector(x), d_asum(x), d_zeros(500))) {
      writeLines(tryCatch(eval(call), gpublas_error_device = conditionMessage))
    }
    rm(x)
    invisible(gc())
    d_backend("cpu")
    cat(d_asum(1:3))
  })
  expect_match(output[1:3], "R must be restarted")
  expect_identical(output[4], "6")
})

test_that("a GPU that is visible but unusable gives one warning, and the CPU runs", {
  skip_if_not(on_gpu(), "needs a GPU")
  skip_if(nzchar(Sys.getenv("GPUBLAS_TEST_SANITIZER")), "the fault is deliberate")
  # The driver must compile the kernels from PTX, and may not.
  output <- run_r(
    GPUBLAS_BACKEND = "auto", CUDA_FORCE_PTX_JIT = "1", CUDA_DISABLE_PTX_JIT = "1",
    withCallingHandlers(
      writeLines(paste(d_asum(1:2), d_asum(1:3), d_info()$backend)),
      gpublas_warning = function(warning) {
        writeLines(conditionMessage(warning))
        invokeRestart("muffleWarning")
      }
    )
  )
  expect_match(output[1], "A GPU is visible but cannot be used.*CUDA: ")
  expect_identical(output[-1], "3 6 cpu")
})

test_that("a time limit reaches the user's handlers as itself, and leaks nothing", {
  skip_on_cran()
  x <- d_setVector(c(a = 1, b = 2))
  bands <- list(rep(2, 1e5), rep(-1, 1e5))
  grid <- d_setSparse(Matrix::bandSparse(1e5, k = 0:1, diagonals = bands, symmetric = TRUE))
  limited <- function(code) {
    on.exit(setTimeLimit())
    tryCatch({
      setTimeLimit(elapsed = 0.02)
      code
    }, error = conditionMessage)
  }
  expect_match(limited(repeat d_cg(grid, rep(1, 1e5), maxit = 1e5)), "time limit")
  gc()
  before <- d_memory()$used
  for (trial in 1:30) {
    expect_match(limited(repeat x["b"]), "time limit")
    views <- rep(list(d_view(d_zeros(1000), 1:2)), 300)
    expect_match(limited(repeat do.call(c, views)), "time limit")
  }
  rm(views)
  gc()
  expect_identical(d_memory()$used, before)
})
