used_after_gc <- function() {
  gc()
  d_memory()$used
}

local_headroom <- function(bytes, envir = parent.frame()) {
  old <- d_memory_limit(used_after_gc() + bytes)
  withr::defer(d_memory_limit(old), envir)
}

test_that("the accounts follow allocation, d_free and collection", {
  before <- used_after_gc()
  x <- d_zeros(1000, 100)
  y <- d_zeros(1000, type = "float")
  expect_identical(c(d_bytes(x), d_bytes(y), d_memory()$used - before), c(8e5, 4000, 804000))
  expect_gte(d_memory()$peak, d_memory()$used)
  expect_null(expect_invisible(d_free(x)))
  expect_identical(c(d_bytes(x), d_memory()$used - before), c(0, 4000))
  expect_identical(d_memory()$cached >= 8e5, on_gpu())
  rm(y)
  expect_identical(used_after_gc(), before)
})

test_that("a freed object is an error to use, and harmless to free or print", {
  x <- d_zeros(2, 2)
  alias <- x
  d_free(x)
  expect_null(d_free(alias))
  expect_refusal(alias %*% diag(2), "`x` was released by `d_free")
  expect_output(print(x), "<d_matrix 2 x 2, released by d_free\\(\\)>")
})

test_that("a loop of products needs no gc() under a small limit", {
  a <- d_setMatrix(diag(40))
  local_headroom(2^21)
  for (i in 1:1e4) product <- a %*% a
  expect_identical(d_getMatrix(product), diag(40))
})

test_that("garbage is collected without a limit, but only when it has piled up", {
  before <- used_after_gc()
  collections <- 0
  count <- function() collections <<- collections + 1
  suppressMessages(trace("collect_garbage", as.call(list(count)), print = FALSE, where = d_info))
  withr::defer(suppressMessages(untrace("collect_garbage", where = d_info)))
  for (i in 1:100) d_zeros(1000)
  expect_identical(collections, 0)
  card <- min(
    d_info()$devices$memory, if (grepl("small", Sys.getenv("GPUBLAS_CUDA_FORCE"))) 2^32, Inf
  )
  allowance <- if (on_gpu()) card / 4 else 2^28
  most <- 0
  for (i in 1:40) {
    d_zeros(ceiling(allowance / 80))
    most <- max(most, d_memory()$used - before)
  }
  expect_lt(most, 1.5 * allowance)
  expect_lt(collections, 30)
})

test_that("an allocation that cannot fit names the sizes, and the next call is right", {
  a <- d_setMatrix(diag(2))
  expect_refusal(d_zeros(2^22, 2^22), "Cannot allocate 128 TiB", "memory")
  expect_refusal(d_zeros(2^40, 2^40), "overflows", "memory")
  local_headroom(2^20)
  before <- used_after_gc()
  expect_refusal(d_zeros(1000, 1000), "Cannot allocate 7.629 MiB.*the memory limit", "memory")
  expect_refusal(d_gemm(matrix(1, 1000, 2), matrix(1, 2, 1000)), "Cannot allocate", "memory")
  expect_identical(d_memory()$used, before)
  expect_identical(d_getMatrix(a %*% a), diag(2))
})

test_that("a fit that runs out of memory leaks nothing, and a tight one is the same fit", {
  data <- simulate_gam(25000)
  fit <- function() {
    d_bam(success ~ f + x1 + s(x0) + te(x2, x3, k = 6) + s(g, bs = "re"), binomial(), data)
  }
  roomy <- fit()
  local_headroom(2^22)
  before <- used_after_gc()
  expect_same_fit(fit(), roomy)
  d_memory_limit(before + 2^19)
  expect_refusal(fit(), "Cannot allocate", "memory")
  expect_identical(d_memory()$used, before)
})

test_that("the limit reads, sets and is checked", {
  old <- expect_invisible(d_memory_limit(2^40))
  expect_identical(c(d_memory_limit(), d_memory()$limit), c(2^40, 2^40))
  d_memory_limit(old)
  expect_identical(d_memory_limit(), Inf)
  expect_refusal(d_memory_limit(NA), "`bytes` must be a positive number")
})

test_that("objects survive gctorture", {
  x <- matrix(1:4, 2, dimnames = list(c("a", "b"), NULL))
  # The first calls load and compile what they need, which would take minutes under torture.
  work <- function() {
    loaded <- unserialize(serialize(d_setMatrix(x, "float"), NULL))
    d_getMatrix(d_gemm(d_clone(loaded), d_setVector(c(p = 1, q = 0), "float")))
  }
  expected <- replicate(3, work())[, , 1]
  gctorture(TRUE)
  result <- tryCatch(work(), finally = gctorture(FALSE))
  expect_identical(result[, 1], expected)
})

test_that("objects that outlive the package do not crash R", {
  output <- run_r({
    x <- d_setVector(1:10)
    unloadNamespace("gpublas")
    library.dynam.unload("gpublas", find.package("gpublas"))
    rm(x)
    invisible(gc())
    cat(gpublas::d_asum(1:3))
  })
  expect_identical(output, "6")
})
