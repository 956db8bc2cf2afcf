withr::local_seed(4)

test_that("Cholesky factors and triangular solves follow base R", {
  calls <- expression(
    chol(x), chol2inv(chol(x)), chol2inv(x, 1), backsolve(x, y), forwardsolve(x, y),
    backsolve(x, y, 2, transpose = TRUE), backsolve(x, y, upper.tri = FALSE)
  )
  positive <- crossprod(named_matrix(9, 4))
  for (x in list(positive, replace(positive, 2, 99), replace(positive, 6, 0), matrix(4L))) {
    for (y in list(named_matrix(4, 2), c(a = 1, b = 2, c = 3, d = 4), 1)) {
      expect_like_base(calls, list(x = x, y = y), either_or_both, 1e-10)
    }
  }
  expect_refusal(chol(d_setMatrix(replace(positive, 11, -1))), "minor of order 3", "numeric")
  expect_refusal(chol(d_setMatrix(replace(positive, 6, NA))), "minor of order 2", "numeric")
  expect_refusal(chol(d_zeros(2, 3)), "must be square")
})

test_that("solve and determinant follow base R, and refuse what it refuses", {
  hilbert <- function(n) 1 / outer(1:n, 1:n - 1, "+")
  calls <- expression(solve(x), solve(x, y), solve(x, y[, 1]), determinant(x), det(x))
  inputs <- list(
    named_matrix(5, 5), matrix(c(0L, 1L, 1L, 0L), 2), random_matrix(70, 70), matrix(1, 3, 3),
    hilbert(6), random_matrix(2, 3)
  )
  for (x in inputs) {
    expect_like_base(
      calls, list(x = x, y = random_matrix(nrow(x), 2)), list("x", c("x", "y")), 1e-8
    )
  }
  expect_refusal(solve(d_setMatrix(matrix(1, 2, 2))), "exactly singular: U\\[2,2\\]", "numeric")
  expect_refusal(solve(d_setMatrix(hilbert(13))), "computationally singular", "numeric")
  expect_refusal(solve(d_setMatrix(hilbert(7), "float")), "computationally singular", "numeric")
  expect_refusal(solve(d_setMatrix(diag(2)), 1:3), "must have the 2 rows")
  for (n in c(3, 8, 40)) {
    x <- random_matrix(n, n) * 10^runif(n, -2, 2)
    expect_s4_class(solve(d_setMatrix(x), tol = rcond(x) / 3), "d_matrix")
    expect_refusal(solve(d_setMatrix(x), tol = rcond(x) * 3), "computationally", "numeric")
  }
})

test_that("QR and its helpers follow base R, with its pivoting", {
  calls <- expression(
    qr(x)$rank, qr(x)$pivot, qr.coef(qr(x), y), qr.coef(qr(x), y[, 1]), qr.fitted(qr(x), y),
    qr.resid(qr(x), y[, 1]),
    qr.qty(qr(x), y), qr.qy(qr(x), y), qr.Q(qr(x)), qr.Q(qr(x), complete = TRUE), qr.solve(x, y),
    qr.solve(x)
  )
  tall <- `rownames<-`(named_matrix(8, 4), NULL)
  names(dimnames(tall)) <- NULL
  full <- list(tall, random_matrix(3, 5), random_matrix(4, 4), rbind(diag(3), 0))
  for (x in c(full, list(cbind(tall[, 1:2], E = tall[, 1] * 2, tall[, 3:4]), cbind(Z = 0, tall)))) {
    expect_like_base(
      calls, list(x = x, y = random_matrix(nrow(x), 2)), list("x", c("x", "y")), 1e-9
    )
  }
  for (x in full) {
    expect_like_base(expression(qr.R(qr(x)), qr.R(qr(x), TRUE)), list(x = x))
    expect_equal(d_getMatrix(qr.X(qr(d_setMatrix(x)))), x)
  }
  expect_refusal(qr(d_setMatrix(c(1, NA))), "no infinite or missing")
  expect_refusal(qr.coef(qr(d_setMatrix(tall)), 1:3), "must have the 8 rows")
  expect_refusal(qr.qy(replace(qr(d_setMatrix(tall)), "rank", 9), tall), "not as `qr")
})

test_that("eigenvalues and singular values follow base R, and their vectors up to sign", {
  for (x in list(random_matrix(7, 4), random_matrix(4, 7), random_matrix(40, 40), matrix(3L))) {
    expect_like_base(
      expression(
        lapply(svd(x), abs), svd(x, 0, 0), lapply(svd(x, 1, 0), abs),
        crossprod(svd(x, nrow(x), ncol(x))$v),
        lapply(svd(x, nrow(x), ncol(x)), dim), with(svd(x), u %*% (d * t(v)))
      ),
      list(x = x),
      tolerance = 1e-9
    )
  }
  x <- random_matrix(30, 30)
  expect_like_base(
    expression(
      lapply(eigen(x + t(x)), abs), eigen(x, TRUE, TRUE), class(eigen(crossprod(x))),
      eigen(x[, -1]), eigen(x * NA), svd(x / 0)
    ),
    list(x = x),
    tolerance = 1e-9
  )
  expect_refusal(eigen(d_setMatrix(x)), "not symmetric", "unsupported")
})

test_that("factorisations of floats are floats", {
  x <- d_setMatrix(crossprod(random_matrix(9, 3)), "float")
  results <- list(
    chol(x), solve(x), solve(x, 1:3), backsolve(x, 1:3), chol2inv(x), qr.Q(qr(x)),
    qr.coef(qr(x), 1:3), svd(x)$u, eigen(x)$vectors
  )
  expect_identical(unique(vapply(results, type_of, "")), "float")
  expect_equal(d_getMatrix(solve(x) %*% x), diag(3), tolerance = 1e-4)
})

test_that("a batch is its matrices one by one", {
  each <- function(f, ...) {
    slices <- lapply(list(...), asplit, 3)
    results <- do.call(Map, c(list(f), slices))
    array(unlist(results), c(dim(results[[1]]), length(results)))
  }
  for (size in list(c(1, 3), c(5, 70), c(16, 9), c(85, 43), c(40, 3))) {
    n <- size[1]
    a <- array(rnorm(n * n * size[2]), c(n, n, size[2]))
    b <- array(rnorm(n * 30 * size[2]), c(n, 30, size[2]))
    expect_equal(d_getArray(d_batch_gemm(a, b)), each(`%*%`, a, b))
    shared <- random_matrix(n, n)
    expect_equal(d_getArray(d_batch_gemm(shared, d_setArray(b))), each(function(x) shared %*% x, b))
    expect_equal(d_getArray(d_batch_gemm(a, shared)), each(function(x) x %*% shared, a))
    expect_equal(d_getArray(d_batch_solve(d_setArray(a), b)), each(solve, a, b))
    positive <- each(crossprod, a)
    expect_equal(d_getArray(d_batch_chol(positive)), each(chol, positive))
    positive[, , 2] <- 0
    expect_refusal(d_batch_chol(positive), "Matrix 2 of the batch", "numeric")
    expect_refusal(d_batch_solve(positive, b), "Matrix 2 of the batch", "numeric")
  }
  expect_identical(dim(d_batch_solve(a[, , 0], b[, , 0])), c(40L, 30L, 0L))
  expect_refusal(d_batch_gemm(a, b[, , 1:2]), "`a` has 3 matrices and `b` has 2")
  expect_refusal(d_batch_gemm(b, b), "`a` has 30 columns and `b` has 40 rows")
  expect_refusal(d_batch_chol(b), "square matrices")
  expect_refusal(d_batch_gemm(shared, shared), "must have 3 dimensions")
})

test_that("Q is applied in the right order where its reflectors take several panels", {
  x <- withr::with_seed(1, random_matrix(400, 35))
  expect_like_base(expression(qr.qty(qr(x), y), qr.qy(qr(x), y)), list(x = x, y = x[, 1:3]^2))
})
