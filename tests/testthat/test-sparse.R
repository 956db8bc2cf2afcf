withr::local_seed(1)

test_that("every class of Matrix goes to every format and comes back", {
  general <- small_sparse(7, 7, named = TRUE)
  unit <- Matrix::triu(small_sparse(5, 5), 1)
  unit@diag <- "U"
  inputs <- list(
    general, methods::as(general, "RsparseMatrix"), methods::as(general, "TsparseMatrix"),
    methods::as(general, "nMatrix"), general > 0, Matrix::forceSymmetric(general), unit,
    Matrix::Diagonal(4), Matrix::Diagonal(x = c(2, NA, NaN)), methods::as(c(3L, 1L, 2L), "pMatrix"),
    methods::as(c(2L, 2L, 1L, 3L), "indMatrix"), methods::as(general, "denseMatrix"),
    small_sparse(0, 3), small_sparse(3, 0), 0 * general[, 1:2], as.matrix(general) != 0
  )
  for (x in inputs) {
    for (format in all_formats) {
      device <- to_sparse(x, format)
      expected <- comparable(as.matrix(x) + 0)
      expect_identical(dim(device), dim(x))
      expect_identical(comparable(as.matrix(device)), expected)
      expect_identical(comparable(as.matrix(d_getSparse(device))), expected)
      expect_true(methods::validObject(d_getSparse(device)))
    }
  }
})

test_that("formats convert into each other, and to and from dense", {
  x <- small_sparse(11, 8, named = TRUE)
  for (type in c("double", "float")) {
    for (from in c(all_formats, "dense")) {
      source <- d_convert(d_setMatrix(as.matrix(x), type), from, block = 2)
      for (to in all_formats) {
        result <- d_convert(source, to, block = 3)
        expect_identical(as_general(d_getSparse(result)), x)
        expect_identical(type_of(d_values(result)), type)
      }
    }
  }
})

test_that("the parts are those that each format defines", {
  x <- Matrix::sparseMatrix(c(1, 1, 2, 3), c(1, 2, 1, 3), x = c(5, 6, 7, 8))
  parts <- function(format, ...) to_host(d_parts(d_setSparse(x, format, block = 2), ...))
  expect_equal(parts("csr"), list(rowptr = c(0, 2, 3, 4), colidx = c(1, 2, 1, 3), values = 5:8))
  expect_equal(parts("csc", index1 = FALSE), list(colptr = x@p, rowidx = x@i, values = x@x))
  expect_equal(parts("coo"), list(i = c(1, 1, 2, 3), j = c(1, 2, 1, 3), values = 5:8))
  expect_equal(parts("bsr"), list(rowptr = 0:2, colidx = 1:2, values = c(5, 6, 7, 0, 8, 0, 0, 0)))
  expect_equal(parts("bsr", dir = "column")$values, c(5, 7, 6, 0, 8, 0, 0, 0))
  expect_identical(d_getSparse(do.call(d_csr, c(d_parts(d_setSparse(x)), list(dim(x))))), x)
})

test_that("triplets are sorted and summed, from the host or the device", {
  for (count in c(0, 1, 40, 30000)) {
    i <- sample(30, count, TRUE)
    j <- pmin(sample(50, count, TRUE), 20L)
    x <- sample(9, count, TRUE)
    expected <- Matrix::sparseMatrix(i, j, x = as.double(x), dims = c(31, 20))
    expect_identical(as_general(d_getSparse(d_coo(i, j, x, c(31, 20)))), expected)
    placed <- d_coo(d_setVector(i - 1), j - 1L, d_setVector(x, "float"), c(31, 20), index1 = FALSE)
    expect_identical(as_general(d_getSparse(placed)), expected)
  }
  expect_equal(as.matrix(d_csr(c(1, 4), c(2, 1, 2), 1:3, c(1, 2))), cbind(2, 4))
  far <- d_coo(1, 2^24 + 1, d_setVector(3, "float"), c(1, 2^25))
  expect_identical(d_getVector(d_parts(far)$j), 16777217L)
  far <- d_setSparse(Matrix::sparseVector(3, 2^24 + 1, 2^25), type = "float")
  expect_identical(d_getVector(d_parts(far)$i), 16777217L)
})

test_that("bad structure is refused before anything reads through it", {
  for (place in list(identity, d_setVector)) {
    for (bad in c(0, -1, 4, NA, 1.5, Inf, 2^31)) {
      expect_refusal(d_coo(place(c(1, bad)), 1:2, 1:2, c(3, 3)), "`i` must hold .* element 2 is")
      expect_refusal(d_csr(0:2, place(c(bad, 1)), 1:2, c(2, 3)), "`colidx` must hold whole numbers")
    }
    expect_refusal(d_csr(place(c(0, 2, 1, 2)), 1:2, 1:2, c(3, 3)), "must not decrease")
    expect_refusal(d_csr(place(c(0, 1, 3)), 1:2, 1:2, c(2, 3)), "`rowptr` must hold")
    expect_refusal(d_csr(place(c(2, 3)), 1, 1, c(1, 1)), "start with 0 or 1")
    expect_refusal(d_csr(place(c(0, 1)), 1:2, 1:2, c(2, 3)), "must cover all 2")
    expect_refusal(d_csr(place(0:2), 1:2, 1:2, c(1, 3)), "must cover all 2")
  }
  expect_refusal(d_coo(1:2, 1:2, 1, c(3, 3)), "`x` must have the 2 elements")
  expect_refusal(d_coo(1, 1, "a", c(3, 3)), "`x` must be numeric")
  expect_refusal(d_coo(1, 1, 1, 3), "`dim` must be")
  expect_refusal(d_coo(1, 1, 1, c(2^31, 1)), "may have 2147483646 rows", "unsupported")
  expect_refusal(d_setSparse(diag(2), "bsr"), "`block` must be")
  damaged <- small_sparse(4, 4)
  damaged@i[1] <- 9L
  expect_refusal(d_setSparse(damaged), "`x@i` must hold")
})

test_that("pointers may leave out or add empty rows at the end", {
  expect_equal(as.matrix(d_csr(0:1, 2, 5, c(3, 2))), rbind(c(0, 5), 0, 0))
  expect_equal(as.matrix(d_csr(c(0, 1, 1, 1), 2, 5, c(1, 2))), rbind(c(0, 5)))
})

test_that("new values change neither the original nor what was given", {
  x <- small_sparse(6, 5)
  for (format in all_formats) {
    a <- b <- to_sparse(x, format)
    given <- d_values(a) * 2
    replicate(6, a %*% (1:5))
    d_values(b) <- given
    d_scal(given, 0)
    d_scal(d_values(a), 0)
    expect_equal(densely(a %*% (1:5)), as.matrix(x %*% (1:5)))
    d_free(a)
    expect_equal(densely(b %*% (1:5)), as.matrix(2 * x %*% (1:5)))
    expect_refusal(d_values(b) <- 1, "`value` must have")
  }
})

test_that("vectors and batches go up and come back", {
  v <- Matrix::sparseVector(c(2, NA, -1), c(7, 2, 4), 9)
  device <- d_setSparse(v)
  expect_identical(list(dim(device), length(device), d_nnz(device)), list(NULL, 9L, 3L))
  expect_identical(as.vector(d_getSparse(device * 2)), as.vector(v) * 2)
  expect_identical(as.vector(device[c(7, 1)]), c(2, 0))
  matrices <- list(a = small_sparse(4, 3), b = 0 * small_sparse(4, 3), c = small_sparse(4, 3))
  batch <- d_setSparse(matrices)
  expect_identical(dim(batch), c(4L, 3L, 3L))
  expect_identical(d_getSparse(batch), matrices)
  expect_equal(as.array(abs(batch))[, , 3], abs(as.matrix(matrices$c)))
  x <- random_matrix(3, 3)
  each <- unname(mapply(function(a, x) as.vector(a %*% c(x)), matrices, asplit(x, 2)))
  expect_equal(d_getMatrix(d_csrmv(batch, x)), each)
  expect_refusal(batch %*% x, "is a batch", "unsupported")
  expect_refusal(d_setSparse(list(diag(2), diag(3))), "must all be 2 x 2")
})

sparse_fixture <- function() {
  x <- Matrix::sparseMatrix(c(1, 1, 4), c(2, 5, 3), x = c(0.5, NA, -2), dimnames = list(1:4, NULL))
  objects <- lapply(all_formats, to_sparse, x = x, type = "float")
  c(objects, d_setSparse(Matrix::sparseVector(3, 2, 5)), d_setSparse(list(x, 2 * x)))
}

test_that("objects survive saving, and a file of format 1 opens whole", {
  objects <- sparse_fixture()
  stored <- readRDS(test_path("fixtures", "sparse-format-1.rds"))
  for (loaded in list(unserialize(serialize(objects, NULL, version = 2)), stored)) {
    expect_identical(lapply(loaded, d_getSparse), lapply(objects, d_getSparse))
    expect_identical(lapply(loaded, d_bytes), lapply(objects, d_bytes))
  }
  load_with <- function(name, value) {
    `attr<-`(unserialize(serialize(objects[[1]], NULL)), name, value)
  }
  expect_refusal(d_getSparse(load_with("version", 2)), "sparse format 2", "unsupported")
  expect_refusal(d_getSparse(load_with("format", "coo")), "is damaged")
  expect_refusal(d_getSparse(load_with("shape", c(4, 2))), "`colidx` must hold")
})

test_that("freeing releases the transpose and the plans too", {
  gc()
  before <- d_memory()$used
  a <- d_setSparse(small_sparse(300, 200))
  for (k in 1:6) {
    d_free(d_csrmv(a, rep(1, 300), trans = "T"))
  }
  d_free(a)
  gc()
  expect_identical(d_memory()$used, before)
  expect_refusal(a %*% rep(1, 200), "released")
  expect_output(print(a), "300 x 200, released")
})

test_that("printing shows the size, the format and a corner", {
  lines <- utils::capture.output(print(d_coo(c(1, 900), c(2, 3), c(7.5, 1), c(1000, 50))))
  expect_match(lines[1], "<d_sparse coo 1,000 x 50, 2 stored, double, on c")
  expect_match(lines, "7.5", all = FALSE)
  expect_lt(length(lines), 12)
})
