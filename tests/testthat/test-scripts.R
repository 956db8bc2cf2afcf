test_that("seeded chains of operations follow base R", {
  steps <- expression(
    t(x), x %*% t(x) / 3, crossprod(x) / 3, tanh(x), x * seq_len(nrow(x)), x - mean(x), abs(x)^0.5,
    x / (1 + x^2),
    sweep(x, 2, colMeans(x)), cbind(x, rowSums(x)), rbind(1, x),
    x[rev(seq_len(nrow(x))), , drop = FALSE],
    x[, -1, drop = FALSE], replace(x, x > 0.7, 0.25), pmax(x, -0.5), plogis(x),
    outer(rowMeans(x), colMeans(x)),
    solve(crossprod(x) + diag(ncol(x))), chol(tcrossprod(x) + diag(nrow(x))), head(x, 3),
    (x > 0.123) + x
  )
  for (seed in 1:60) {
    withr::local_seed(seed)
    chain <- as.call(
      c(quote(`{`), lapply(sample(steps, 6, TRUE), function(step) call("<-", quote(x), step)))
    )
    expect_like_base(
      chain, list(x = named_matrix(sample(8:12, 1), sample(8:12, 1))), tolerance = 1e-8
    )
  }
})

test_that("unchanged scripts give base R's answers", {
  withr::local_seed(1)
  x <- cbind(1, random_matrix(200, 4))
  scripts <- expression(
    solve(crossprod(x) + diag(0.1, ncol(x)), crossprod(x, y)),
    {
      beta <- rep(0, ncol(x))
      repeat {
        mu <- plogis(drop(x %*% beta))
        step <- drop(solve(crossprod(x, x * (mu * (1 - mu))), crossprod(x, y - mu)))
        beta <- beta + step
        if (max(abs(step)) < 1e-10) break
      }
      beta
    },
    {
      a <- cov(x[, -1])
      v <- rep(1, 4)
      for (k in 1:30) {
        v <- a %*% v
        v <- v / sqrt(sum(v^2))
      }
      drop(t(v) %*% a %*% v)
    }
  )
  expect_like_base(
    scripts, list(x = x, y = rbinom(200, 1, plogis(x[, 2]))), list("x", c("x", "y")), 1e-9
  )
})

test_that("a base function without a method fails or is right", {
  names <- c(
    "sort", "order", "rank", "unique", "duplicated", "median", "quantile", "sd", "diff",
    "which.max", "table", "lengths",
    "is.unsorted", "as.list", "as.character", "paste", "nchar", "aperm", "upper.tri", "row",
    "max.col", "data.matrix",
    "matrix", "array", "as.data.frame", "summary", "format", "seq_along", "rcond", "kappa", "dist",
    "prcomp", "fft", "Re",
    "Mod", "factor", "cut", "rowsum", "tabulate", "isSymmetric", "nrow", "NCOL", "zapsmall",
    "toString", "na.omit",
    "complete.cases", "unlist", "as.complex", "mad", "cov2cor", "dexp", "factorial",
    "anyDuplicated", "fivenum"
  )
  x <- matrix(c(4, 1, 1, 3), 2)
  for (name in names) {
    actual <- tryCatch(
      suppressWarnings(to_host(match.fun(name)(d_setMatrix(x)))), error = function(condition) NULL
    )
    if (!is.null(actual)) {
      expect_equal(actual, match.fun(name)(x), label = name, ignore_attr = "call")
    }
  }
})

test_that("ordinary objects are unaffected, with Matrix attached before or after", {
  skip_on_cran()
  for (order in c("before", "after")) {
    output <- run_r(ORDER = order, {
      if (Sys.getenv("ORDER") == "before") detach("package:gpublas")
      suppressMessages(library(Matrix))
      library(gpublas)
      a <- matrix(c(4, 1, 1, 3), 2)
      names <- c(
        "crossprod", "colSums", "diag", "norm", "chol2inv", "drop", "t", "chol", "solve", "det",
        "mean"
      )
      for (name in names) {
        f <- get(name)
        expected <- get(name, baseenv())(a)
        stopifnot(
          identical(f(a), expected), all.equal(as.vector(f(d_setMatrix(a))), as.vector(expected))
        )
        stopifnot(name == "chol2inv" || all.equal(as.vector(f(Matrix(a))), as.vector(expected)))
      }
      stopifnot(
        identical(diag(nrow = 2), base::diag(2)), identical(var(1:3), 1),
        identical(ifelse(TRUE, 1, stop()), 1)
      )
      stopifnot(all.equal(as.matrix(d_setMatrix(a) %*% Matrix(a)), a %*% a))
      cat("fine")
    })
    expect_identical(output, "fine")
  }
})
