skip_on_cran()
withr::local_seed(3)

test_that("operators and functions give base R's values", {
  x <- small_sparse(5, 4, named = TRUE)
  calls <- expression(
    x + y, y - x, x * y, x / y, y / x, x > y, x & y, x^2, -x, !x, x == 0, log1p(abs(x)), exp(x),
    round(x / 3, 1), cumsum(x), is.na(x), (x > 0) * 2L, t(x)
  )
  others <- list(
    small_sparse(5, 4), small_sparse(4, 5), 2, NA, 1:5, d_setVector(c(1, 0)), random_matrix(5, 4)
  )
  for (y in others) {
    expect_like_dense(calls, list(x = x, y = y), c("csc", "bsr"))
  }
  x@x[1:3] <- c(NA, NaN, Inf)
  expect_like_dense(calls, list(x = x, y = small_sparse(5, 4)))
})

test_that("results stay sparse where zeros stay zeros", {
  x <- d_setSparse(small_sparse(5, 4), "csc")
  kept <- list(x * 2, x / 1:5, x^2, x > 0, sqrt(abs(x)), x - x, x * x, sweep(x, 2, 1:4, "/"))
  expect_identical(vapply(kept, d_nnz, 0L), rep(d_nnz(x), 8))
  expect_s4_class(d_getSparse(x > 0), "lgCMatrix")
  expect_s4_class(x + 1, "d_matrix")
})

test_that("summaries count the zeros that are not stored", {
  calls <- c(
    calls_of(c("sum", "range", "mean", "prod", "rowSums", "colMeans", "anyNA"), quote(x)),
    calls_of(c("max", "mean", "colSums", "rowMeans"), quote(x), na.rm = TRUE),
    expression(diag(x), colSums(x > 0), any(x > 3), sweep(x, 2, seq_len(ncol(x)), "/"))
  )
  holed <- small_sparse(6, 6)
  holed@x[2] <- NA
  for (x in list(abs(small_sparse(7, 4, named = TRUE)), holed, 0 * holed[, 5:6])) {
    expect_like_dense(calls, list(x = x))
  }
})

test_that("subscripts and binding follow base R", {
  calls <- expression(
    x[2:3, ], x[, -1], x[c(5, 1, 1), c(4, 2, 2)], x["b", ], x[, "C", drop = FALSE], x[2, 3],
    x[c(TRUE, FALSE), ], x[0, ], x[9, ], x[, "z"], x[7:9], x[c(1, 99)], x[cbind(1:2, 2:3)], x[],
    x[rowSums(abs(x)) > 2, , drop = FALSE], cbind(x, y), rbind(x, y), cbind(x, one = 1),
    rbind(x, NULL, k = 1:4), cbind(x, t(y)), `dimnames<-`(x, list(NULL, 1:4)), x[x > 0],
    (x + 1)[x > 0]
  )
  x <- small_sparse(5, 4, named = TRUE)
  expect_like_dense(calls, list(x = x, y = small_sparse(5, 4)))
  expect_like_dense(calls[16:17], list(x = x, y = random_matrix(5, 4)), "csr")
  large <- with_row_lengths(sample(0:300, 200, TRUE), 500)
  expect_like_dense(
    expression(x[k, ], x[, k], x + x[200:1, ]), list(x = large, k = sample(200, 300, TRUE)), "csr"
  )
})

test_that("sparse and dense objects compare by their values, and misfits are named", {
  m <- matrix(c(2, 0, 0, 1, 3, 0, 0, 0, 4), 3)
  dense <- d_setMatrix(m)
  sparse <- d_setSparse(m)
  expect_true(all.equal(dense, sparse))
  expect_true(all.equal(sparse, dense))
  expect_identical(all.equal(sparse, 2 * dense), all.equal(m, 2 * m))
  expect_identical(d_setSparse(d_setSparse(m, "bsr", block = 2), "bsr")@block, 2)
  expect_refusal(d_setSparse(list(m, m), "csc"), "Another format", "unsupported")
  expect_refusal(solve(sparse, array(1:12, c(3, 2, 2))), "`b` must be a vector or a matrix")
  expect_refusal(d_gram(sparse, w = letters[1:3]), "`w` must")
})
