# Sweeps in the manner of the reference BLAS's test programs. Every operand is a view inside a
# parent full of NaN, as are its unused elements, so a stray read shows in the result and a stray
# write in the parent.

blas_sizes <- c(0, 1, 2, 5, 19, 37)
blas_scalars <- c(0, 1, -0.75)
blas_increments <- c(1, 2, -1, -3)
blas_flags <- list(
  trans = c("N", "t"), transa = c("n", "T"), transb = c("N", "T"), uplo = c("U", "l"),
  side = c("L", "r"), diag = c("N", "U")
)

# Floats hold these exactly.
exact_values <- function(n) sample(c(-64:-1, 1:64), n, TRUE) / 64
exact_matrix <- function(rows, cols) matrix(exact_values(rows * cols), rows, cols)

is_flag <- function(flag, letter) toupper(flag) == letter
op <- function(x, trans) if (is_flag(trans, "T")) t(x) else x

spread <- function(values, increment) {
  x <- rep(NaN, max(0, (length(values) - 1) * abs(increment) + 1))
  used <- seq(1, by = abs(increment), length.out = length(values))
  replace(x, if (increment < 0) rev(used) else used, values)
}

in_triangle <- function(x, uplo) if (is_flag(uplo, "U")) row(x) <= col(x) else row(x) >= col(x)
in_band <- function(x, below, above) row(x) - col(x) <= below & col(x) - row(x) <= above

band_storage <- function(x, below, above) {
  stored <- matrix(NaN, below + above + 1, ncol(x))
  inside <- in_band(x, below, above)
  replace(stored, cbind(above + 1 + row(x)[inside] - col(x)[inside], col(x)[inside]), x[inside])
}

# The triangle `uplo` of x in "full", "packed" or "band" storage.
half_storage <- function(x, storage, uplo, k = NULL) {
  switch(storage,
    full = replace(x, !in_triangle(x, uplo), NaN),
    packed = x[in_triangle(x, uplo)],
    band = if (is_flag(uplo, "U")) band_storage(x, 0, k) else band_storage(x, k, 0)
  )
}

symmetric_matrix <- function(n, k = NULL) {
  x <- exact_matrix(n, n)
  (x + t(x)) * in_band(x, min(k, n), min(k, n))
}

# A well-conditioned triangle's `value`, and what is `stored` for it.
triangular_matrix <- function(n, storage, uplo, diag, k = NULL) {
  x <- symmetric_matrix(n, k) / 16
  value <- stored <- x * in_triangle(x, uplo)
  diag(value) <- if (is_flag(diag, "U")) 1 else 2 + exact_values(n)
  diag(stored) <- if (is_flag(diag, "U")) NaN else diag(value)
  list(value = value, stored = half_storage(stored, storage, uplo, k))
}

inverse <- function(x) if (length(x) > 0) solve(x) else x

# An output's starting values, which must not be read if beta is 0.
unread_if <- function(unread, x) if (unread) x * NaN else x

embed_in_nan <- function(x) {
  if (!is.matrix(x)) {
    return(c(NaN, x, NaN))
  }
  parent <- matrix(NaN, nrow(x) + 3, ncol(x) + 2)
  parent[1 + seq_len(nrow(x)), 1 + seq_len(ncol(x))] <- x
  parent
}

agrees <- function(actual, expected, type) {
  tolerance <- c(double = 1e-12, float = 1e-5)[[type]] * max(1, abs(expected), na.rm = TRUE)
  length(actual) == length(expected) && all(is.na(actual) == is.na(expected)) &&
    all(abs(actual - expected) <= tolerance, na.rm = TRUE)
}

# `problem` has the `operands`, the `changed` values of those that are written, or a scalar
# `result`.
routine_is_right <- function(routine, problem, arguments, type) {
  parents <- lapply(problem$operands, function(x) d_setArray(embed_in_nan(x), type))
  views <- Map(parents, problem$operands, f = function(parent, x) {
    d_view(parent, 1 + seq_len(NROW(x)), if (is.matrix(x)) 1 + seq_len(ncol(x)))
  })
  result <- do.call(routine, c(views, arguments))
  expected <- utils::modifyList(problem$operands, as.list(problem$changed))
  right <- Map(parents, expected, f = function(parent, x) {
    agrees(d_getArray(parent), embed_in_nan(x), type)
  })
  all(unlist(right)) && (is.null(problem$result) || agrees(result, problem$result, type))
}

# Tries a routine in both precisions, on random draws of the arguments of `build`. Those that the
# routine has too are passed on to it.
expect_sweep <- function(name, build, draws = 120) {
  withr::local_seed(1)
  routine <- getExportedValue("gpublas", name)
  choices <- c(blas_flags, list(
    n = blas_sizes, m = blas_sizes, depth = blas_sizes, k = c(0, 1, 4, 33), kl = c(0, 1, 4, 33),
    ku = c(0, 2, 6), alpha = blas_scalars, beta = blas_scalars, incx = blas_increments,
    incy = blas_increments
  ))[names(formals(build))]
  wrong <- character()
  for (type in rep(c("double", "float"), draws)) {
    case <- lapply(choices, function(values) values[sample(length(values), 1)])
    arguments <- case[names(case) %in% names(formals(routine))]
    problem <- do.call(build, case)
    if (!routine_is_right(routine, problem, c(arguments, problem$arguments), type)) {
      wrong <- c(wrong, paste(name, type, toString(paste(names(case), "=", case))))
    }
  }
  testthat::expect_identical(utils::head(wrong, 5), character())
}
