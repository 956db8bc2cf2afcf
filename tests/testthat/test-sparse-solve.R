withr::local_seed(4)
laplacian <- grid_laplacian(20)

relative_residual <- function(a, x, b) sqrt(sum((a %*% as.vector(x) - b)^2) / sum(b^2))

test_that("the square solvers reach their tolerance, and report the true residual", {
  scales <- Matrix::Diagonal(x = 10^runif(400, -1, 1))
  skewed <- laplacian + Matrix::bandSparse(400, k = 1, diagonals = list(rep(0.4, 400)))
  b <- rnorm(400)
  cases <- list(list(d_cg, scales %*% laplacian %*% scales), list(d_bicgstab, scales %*% skewed))
  for (case in cases) {
    solver <- case[[1]]
    a <- case[[2]]
    result <- solver(d_setSparse(a, "csc"), b, tol = 1e-10)
    expect_true(result$converged)
    expect_lt(result$residual, 1e-10)
    expect_equal(result$residual / relative_residual(a, result$x, b), 1, tolerance = 1e-2)
    expect_equal(as.vector(result$x), as.vector(Matrix::solve(a, b)), tolerance = 1e-7)
    expect_lt(result$iterations, solver(a, b, tol = 1e-10, precondition = "none")$iterations)
    expect_identical(solver(a, b, x0 = result$x)$iterations, 0L)
    expect_equal(as.vector(solver(a, b * 1e200, tol = 1e-10)$x) / 1e200, as.vector(result$x))
    expect_identical(as.vector(solver(a, 0 * b, x0 = b)$x), numeric(400))
    expect_warning(short <- solver(a, b, maxit = 3), "after 3 iterations.*did not converge")
    expect_identical(short[c("iterations", "converged")], list(iterations = 3L, converged = FALSE))
  }
})

test_that("conjugate gradients take the textbook's steps", {
  b <- rnorm(400)
  x <- numeric(400)
  r <- p <- b
  for (k in 1:7) {
    q <- as.vector(laplacian %*% p)
    before <- sum(r^2)
    x <- x + before / sum(p * q) * p
    r <- r - before / sum(p * q) * q
    p <- r + sum(r^2) / before * p
  }
  expect_equal(as.vector(suppressWarnings(d_cg(laplacian, b, maxit = 7))$x), x)
  for (solver in list(d_cg, d_bicgstab, d_lsqr)) {
    result <- solver(2 * Matrix::Diagonal(400), b)
    expect_equal(list(as.vector(result$x), result$iterations), list(b / 2, 1L))
  }
})

test_that("LSQR finds the least squares solution, and the shortest of several", {
  data <- matrix_data("KNex")
  result <- d_lsqr(d_setSparse(data$mm), data$y, tol = 1e-12)
  expect_true(result$converged)
  expect_equal(as.vector(result$x), qr.solve(as.matrix(data$mm), data$y), tolerance = 1e-7)
  expect_equal(result$residual, relative_residual(data$mm, result$x, data$y))
  wide <- as.matrix(small_sparse(5, 30))
  shortest <- drop(crossprod(wide, solve(tcrossprod(wide), 1:5)))
  result <- d_lsqr(d_setSparse(wide, type = "float"), 1:5)
  expect_equal(as.vector(result$x), shortest, tolerance = 1e-6)
})

test_that("unsuitable systems name their cause", {
  expect_refusal(d_cg(-laplacian, rep(1, 400)), "not positive definite", "numeric")
  expect_warning(d_cg(laplacian - 3 * Matrix::Diagonal(400), rep(1, 400)), "not positive definite")
  expect_warning(d_bicgstab(d_coo(1, 1, 1, c(2, 2)), 1:2), "did not converge")
  expect_refusal(d_cg(small_sparse(2, 3), 1:2), "must be square")
  expect_refusal(d_cg(laplacian, 1:3), "`b` must have 400 elements")
  expect_refusal(d_lsqr(laplacian, c(NA, 1:399)), "`b` has a missing or infinite value in row 1")
})

test_that("triangular and direct solves follow base R", {
  calls <- expression(
    backsolve(x, y), forwardsolve(x, y), backsolve(x, y, transpose = TRUE), backsolve(x, y, 3),
    forwardsolve(x, y, 4, transpose = TRUE), solve(x, y), solve(x), det(x),
    c(determinant(x)$modulus)
  )
  x <- small_sparse(9, 9, named = TRUE)
  Matrix::diag(x) <- c(-9, 10:17)
  for (y in list(random_matrix(9, 2), d_setVector(1:9), 1:2)) {
    expect_like_dense(calls, list(x = x, y = y), c("csr", "bsr"))
  }
  singular <- d_coo(c(1, 1), 1:2, 1:2, c(2, 2))
  expect_refusal(backsolve(singular, 1:2), "zero at position 2", "numeric")
  expect_refusal(solve(singular, 1:2), "singular", "numeric")
  expect_equal(det(singular), 0)
})

test_that("a stiffness matrix is solved directly and by iteration", {
  a <- real_matrix("bcsstk13")
  b <- as.vector(a %*% rep(1, nrow(a)))
  expect_equal(as.vector(solve(d_setSparse(a), b)), rep(1, nrow(a)), tolerance = 1e-6)
  expect_lt(relative_residual(a, d_cg(a, b)$x, b), 1e-8)
})
