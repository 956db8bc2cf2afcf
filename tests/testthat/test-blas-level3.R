test_that("d_gemm and d_gemv match plain R for every shape and flag", {
  withr::local_seed(1)
  sizes <- c(0, 1, 3, 17)
  cases <- expand.grid(m = sizes, n = sizes, k = sizes, ta = c("N", "t"), tb = c("n", "T"))
  flip <- function(x, flag) if (toupper(flag) == "T") t(x) else x
  for (case in split(cases, seq_len(nrow(cases)))) {
    a <- random_matrix(case$m, case$k)
    b <- random_matrix(case$k, case$n)
    start <- random_matrix(case$m, case$n)
    out <- d_setMatrix(start)
    ta <- as.character(case$ta)
    d_gemm(flip(a, ta), flip(b, case$tb), out, 2, -1, ta, as.character(case$tb))
    expect_equal(d_getMatrix(out), 2 * a %*% b - start)
    x <- rnorm(case$k)
    expect_equal(d_getVector(d_gemv(flip(a, ta), x, trans = ta)), as.vector(a %*% x))
  }
})

test_that("shapes and flags are checked", {
  a <- d_setMatrix(matrix(1:6, 2))
  expect_refusal(d_gemm(a, a), "`a` is 2 x 3 and `b` is 2 x 3")
  expect_refusal(d_gemm(a, a, a, transb = "T"), "`c` must be 2 x 2")
  expect_refusal(d_gemm(a, a, diag(2), transb = "T"), "`c` must be a device object")
  expect_refusal(d_gemm(a, a, transb = "X"), "`transb`")
  expect_refusal(d_gemv(a, 1:2), "`x` must have 3 elements")
  expect_refusal(d_gemv(a, 1:3, d_setVector(1:3)), "`y` must have 2 elements")
})
