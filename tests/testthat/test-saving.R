reloaded <- function(x, ...) unserialize(serialize(x, NULL, ...))

# The values in fixtures/format-1.rds.
fixture_values <- list(
  double = matrix(c(pi, NA, NaN, -Inf, 0, 1e-300), 2, dimnames = list(c("a", "b"), NULL)),
  float = c(x = 0.5, y = NA, z = NaN),
  integer = array(c(1:7, NA), c(2, 2, 2)),
  logical = c(TRUE, NA, FALSE)
)

test_that("every type survives every serialisation format", {
  objects <- Map(d_setArray, fixture_values, names(fixture_values))
  for (format in list(list(), list(version = 2), list(xdr = FALSE), list(ascii = NA))) {
    loaded <- do.call(reloaded, c(list(objects), format))
    expect_true(identical(lapply(loaded, d_getArray), fixture_values))
    expect_identical(lapply(loaded, d_bytes), lapply(objects, d_bytes))
  }
  expect_identical(d_getMatrix(reloaded(d_zeros(0, 3))), matrix(0, 0, 3))
})

test_that("a file of format 1 opens whole", {
  loaded <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_true(identical(lapply(loaded[names(fixture_values)], d_getArray), fixture_values))
  d_scal(loaded$view, 2)
  expect_identical(d_getMatrix(loaded$double)[, 3], c(a = 0, b = 2e-300))
  expect_refusal(d_free(loaded$view), "is a view")
  expect_refusal(d_getVector(loaded$freed), "released")
})

test_that("a second save writes the current values", {
  path <- withr::local_tempfile()
  x <- d_setVector(1:1e5)
  save(x, file = path)
  d_scal(x, 2)
  saveRDS(x, path)
  x <- readRDS(path)
  expect_identical(d_getVector(reloaded(x)), 2 * 1:1e5)
  d_scal(x, 3)
  save(x, file = path)
  rm(x)
  load(path)
  expect_identical(d_getVector(x), 6 * 1:1e5)
})

test_that("different objects are neither identical nor equal, live or loaded", {
  pair <- list(d_setVector(1:2), d_setVector(3:4))
  for (objects in list(pair, reloaded(pair))) {
    expect_false(identical(objects[[1]], objects[[2]]))
    expect_false(isTRUE(all.equal(objects[[1]], objects[[2]])))
    expect_true(all.equal(objects[[1]], d_clone(objects[[1]])))
  }
})

test_that("a newer or damaged object is a clear error", {
  text <- rawToChar(serialize(d_setVector(c(7, 8, 9)), NULL, ascii = TRUE))
  # The header is a vector of three doubles: the version, the type and the length.
  with_header <- function(header) {
    edited <- sub("\n14\n3\n1\n1\n3\n", paste0("\n14\n3\n", header, "\n"), text, fixed = TRUE)
    unserialize(charToRaw(edited))
  }
  expect_identical(d_getVector(with_header("1\n1\n3")), c(7, 8, 9))
  expect_refusal(d_getVector(with_header("2\n1\n3")), "saved in format 2", "unsupported")
  for (header in c("0\n1\n3", "1\n2\n3", "1\n9\n3", "1\nNA\n3", "1\n1\n4")) {
    expect_refusal(d_getVector(with_header(header)), "`x` is damaged")
  }
  edits <- list(
    shape = 4, shape = c(2, 2), shape = -1, shape = NA_real_, layout = c(1, 3, 0),
    layout = c(0, 0, 0), layout = 0, storage = new.env(), labels = 1
  )
  for (k in seq_along(edits)) {
    x <- d_setVector(1:3)
    attr(x, names(edits)[k]) <- edits[[k]]
    expect_refusal(d_asum(x), "`x` is damaged")
  }
  expect_refusal(d_asum(methods::new("d_vector")), "`x` is damaged")
})

test_that("objects travel to a PSOCK worker without a GPU, and back", {
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "",
    CUDA_VISIBLE_DEVICES = "-1", GPUBLAS_BACKEND = "auto"
  )
  cluster <- parallel::makePSOCKcluster(1)
  withr::defer(parallel::stopCluster(cluster))
  task <- function(x) list(x %*% x, gpublas::d_info()$backend)
  environment(task) <- globalenv()
  x <- matrix(c(1, 2, 3, 4), 2)
  reply <- parallel::clusterCall(cluster, task, d_setMatrix(x))[[1]]
  expect_identical(list(d_getMatrix(reply[[1]]), reply[[2]]), list(x %*% x, "cpu"))
})
