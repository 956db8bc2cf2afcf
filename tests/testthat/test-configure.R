# These need the package's sources, which `R CMD check` does not keep beside the tests.
configure <- function(arguments = character(), ...) {
  root <- testthat::test_path("..", "..")
  testthat::skip_if_not(file.exists(file.path(root, "configure")), "needs the sources")
  copy <- withr::local_tempdir()
  dir.create(file.path(copy, "src"))
  files <- c("configure", "src/Makevars.in")
  file.copy(file.path(root, files), file.path(copy, files))
  withr::local_dir(copy)
  withr::local_envvar(c(R_HOME = R.home(), LD_PRELOAD = NA, ...))
  output <- suppressWarnings(system2("./configure", arguments, stdout = TRUE, stderr = TRUE))
  list(output = paste(output, collapse = "\n"), failed = !is.null(attr(output, "status")))
}

test_that("a missing toolkit gives a CPU build, unless CUDA is required", {
  expect_identical(configure(CUDA_HOME = "/nonexistent"), list(
    output = "gpublas: built for the CPU alone, because there is no nvcc in /nonexistent/bin",
    failed = FALSE
  ))
  expect_identical(configure("--with-cuda=/nonexistent"), list(
    output = "gpublas: --with-cuda was given, but there is no nvcc in /nonexistent/bin",
    failed = TRUE
  ))
  expect_match(configure("--without-cuda")$output, "configured --without-cuda")
  expect_true(configure("--with-cdua")$failed)
})

test_that("a compiler without C++23 is refused by name", {
  makevars <- withr::local_tempfile(lines = "CXX20 = false")
  refused <- configure(R_MAKEVARS_USER = makevars)
  expect_match(refused$output, "R's compiler, false, lacks parts of C++23", fixed = TRUE)
  expect_true(refused$failed)
})

test_that("an architecture or a host compiler that nvcc rejects does not stop the install", {
  skip_if(Sys.which("nvcc") == "", "needs nvcc")
  expect_match(
    configure(CUDAARCHS = "11;90")$output,
    "the architecture 11 is too old.*built with CUDA \\(sm_90, PTX for compute_"
  )
  rejected <- configure(CUDAHOSTCXX = "false")
  expect_match(rejected$output, "CPU alone, because nvcc accepts no host compiler")
  expect_false(rejected$failed)
})
