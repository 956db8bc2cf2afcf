withr::local_seed(2)

test_that("summaries follow base R", {
  inputs <- list(
    rnorm(10000), c(1, NaN, NA, 3), c(NA, NA_real_), c(Inf, 1, -Inf), numeric(), c(3L, NA, -1L),
    integer(),
    c(TRUE, NA), c(FALSE, NA), c(TRUE, FALSE), logical(), NA, named_matrix(3, 4)
  )
  names <- c("sum", "prod", "min", "max", "range", "any", "all", "mean")
  calls <- c(
    calls_of(names, quote(x)), calls_of(names, quote(x), na.rm = TRUE),
    expression(
      anyNA(x), max(x, 2, x), range(x, finite = TRUE), which(x > 0), which(x > 0, arr.ind = TRUE)
    )
  )
  for (x in inputs) {
    expect_like_base(calls, list(x = x))
  }
  expect_identical(max(d_setVector(c(NaN, NA, 1))), NA_real_)
  expect_identical(sum(d_setVector(c(2e9, 2e9), "integer")), 4e9)
})

test_that("rows and columns are summed for tall, wide, empty and deep shapes", {
  names <- c("rowSums", "colSums", "rowMeans", "colMeans")
  calls <- c(
    calls_of(names, quote(x)), calls_of(names, quote(x), na.rm = TRUE),
    calls_of(names, quote(x), dims = 2)
  )
  inputs <- list(
    random_matrix(9000, 2), random_matrix(2, 9000), replace(named_matrix(3, 4), 5, NA),
    random_matrix(0, 3),
    random_matrix(3, 0), matrix(c(TRUE, NA, FALSE, TRUE), 2),
    array(1:24, 2:4, list(NULL, letters[1:3], NULL)), rnorm(3)
  )
  for (x in inputs) {
    expect_like_base(calls, list(x = x))
  }
  a <- random_matrix(7, 6)
  block <- d_view(d_setMatrix(a), 2:5, 2:4)
  expect_equal(
    to_host(list(rowSums(block), colSums(block), sum(block))),
    list(rowSums(a[2:5, 2:4]), colSums(a[2:5, 2:4]), sum(a[2:5, 2:4]))
  )
})

test_that("norms, sweeps and scaling follow base R", {
  calls <- expression(
    norm(x), norm(x, "I"), norm(x, "f"), norm(x, "M"), norm(x, "2"), norm(x, "z"),
    sweep(x, 2, colMeans(x)),
    sweep(x, 1, seq_len(nrow(x)), "/"), sweep(x, "c", 1:4, `>`),
    sweep(x, 2, 1:2, function(a, b) a + b),
    sweep(x, 1:2, x, "*")
  )
  for (x in list(named_matrix(3, 4), replace(named_matrix(5, 4), 2, NA))) {
    expect_like_base(if (anyNA(x)) calls[-5] else calls, list(x = x))
    for (arguments in list(list(), list(center = FALSE), list(scale = FALSE), list(1:4, 4:1))) {
      expected <- do.call(scale, c(list(x), arguments))
      actual <- do.call(scale, c(list(d_setMatrix(x)), arguments))
      expect_equal(d_getMatrix(actual), expected[, ])
      kept <- c("scaled:center", "scaled:scale")
      expect_equal(lapply(kept, attr, x = actual), lapply(kept, attr, x = expected))
    }
  }
})

test_that("covariances and correlations follow stats", {
  calls <- expression(
    cov(x), cor(x), var(x), cov(x, y), cor(x, y), cor(y, x), cor(x, y, use = "complete.obs"),
    var(y, na.rm = TRUE), cov(x, use = "all.obs")
  )
  plain <- named_matrix(20, 3)
  for (x in list(plain, plain + 1e6, replace(plain, 22, NA), cbind(plain, k = 0.1), plain[, 1])) {
    for (y in list(named_matrix(20, 2), replace(rnorm(20), 3, NA), rnorm(5))) {
      expect_like_base(calls, list(x = x, y = y), either_or_both, 1e-9)
    }
  }
  expect_warning(cor(d_setMatrix(cbind(1:3, 1))), "standard deviation is zero")
  expect_refusal(cor(d_setMatrix(plain), method = "spearman"), "Pearson", "unsupported")
})
