skip_on_cran()
withr::local_seed(6)

# Puts each odd value in each argument of each call, and returns the errors that are not ours.
foreign_errors <- function(calls, inputs) {
  freed <- d_zeros(3, 3)
  d_free(freed)
  odd <- list(
    NULL, NA, -1, 0, 2.5, 1e18, "a", character(), list(1), sum, quote(z), factor("u"), 1i, 1:7,
    c(TRUE, NA), freed, d_zeros(0, 3), d_setArray(array(1, 2:4)), d_setVector(c(NA, 9), "integer"),
    d_coo(1, 1, NaN, c(2, 5)), d_setSparse(Matrix::sparseVector(1, 2, 3)),
    d_setSparse(list(diag(3)))
  )
  attempt <- function(value, code) {
    tryCatch(
      suppressWarnings(is.null(eval(code, c(inputs, list(odd = value))))),
      gpublas_error = function(condition) FALSE,
      error = function(condition) paste(deparse1(code), describe(value), condition$message)
    )
  }
  variants <- lapply(calls, function(code) {
    lapply(seq_along(code)[-1], function(k) replace(code, k, list(quote(odd))))
  })
  outcomes <- lapply(unlist(variants), function(code) lapply(odd, attempt, code))
  as.character(Filter(is.character, unlist(outcomes, recursive = FALSE)))
}

inputs <- list(
  a = d_setSparse(diag(3) + 1), x = d_setMatrix(diag(3) + 1), v = d_setVector(1:3),
  b = d_setArray(array(diag(3), c(3, 3, 2)))
)

test_that("no argument of our own functions crashes R or escapes as an unclassed error", {
  calls <- expression(
    d_setSparse(a, "bsr", "float", 2), d_csr(0:3, v, v, c(3, 3), TRUE), d_coo(v, v, v, c(3, 3)),
    d_getSparse(a), d_convert(a, "bsr", 2), d_parts(a, TRUE, "row"), `d_values<-`(a, 1:9), d_nnz(a),
    d_csrmv(a, v, NULL, 1, 0, "T"), d_csrmm(a, x, NULL, 1, 0, "N"), d_gram(a, x, w = v),
    d_cg(a, v, 1e-8, 5, v, "none"), d_bicgstab(a, v), d_lsqr(a, v), d_clone(a, "float"),
    d_batch_gemm(b, b), d_batch_chol(b), d_batch_solve(b, b, 0), d_pmax(x, v, na.rm = TRUE),
    d_dist(x, x, FALSE), d_covariance("matern", 1, 1, 1, 0, 0), d_cov(x, rough),
    d_gp(v, v, NULL, FALSE, "float"), d_gp(distances = list(dist(1:3), x)),
    d_krige(gp, v, rough, "estimate", v, v), d_gp_simulate(gp, v, rough, 0, 1),
    d_map(`+`, x, v), d_reduce(exp, x, op = "max"), d_kernel(NULL, "f")
  )
  models <- list(gp = d_gp(1:3, 4:6), rough = rough)
  expect_identical(foreign_errors(calls, c(inputs, models)), character())
})

test_that("odd arguments of R's functions leave the operands as they were", {
  calls <- expression(
    x[v, v, drop = TRUE], x[v], `[<-`(x, v, v, value = 1), `[<-`(x, v, value = v), x + x,
    ifelse(x, v, 1), cbind(x, v, deparse.level = 1), c(x, v), outer(v, v, "+"), x %x% x,
    sweep(x, 2, v, "-"), scale(x, v, v), cor(x, x, "everything"), norm(x, "F"), colSums(x, TRUE, 1),
    sum(x, na.rm = TRUE), diag(v, 3, 3), `diag<-`(x, v), chol2inv(x, 3), solve(x, v, 0), qr(x, 0),
    backsolve(x, v, 3, TRUE, FALSE), eigen(x, TRUE), svd(x, 1, 1), crossprod(x, v), a %*% x, a * a,
    a[v, v], a[v], rbind(a, v), rowMeans(a, TRUE), backsolve(a, v, 3), solve(a, v), sweep(a, 1, v)
  )
  before <- lapply(inputs, as.array)
  foreign_errors(calls, inputs)
  expect_identical(lapply(inputs, as.array), before)
})

test_that("sizes and options out of range get errors of ours that state the range", {
  expect_refusal(d_zeros(2^53), "from 0 to")
  expect_refusal(diag(d_setVector(-1)), "not a valid size")
  expect_refusal(cov(d_zeros(3, 2), use = character()), "`use`", "unsupported")
})
