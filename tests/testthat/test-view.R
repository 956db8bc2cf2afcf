test_that("a view shows and changes its block, and views nest", {
  x <- matrix(as.double(1:30), 5, dimnames = list(r = letters[1:5], c = LETTERS[1:6]))
  parent <- d_setMatrix(x)
  view <- d_view(parent, 2:5, c(3, 4, 5))
  inner <- d_view(view, 2:3, 2)
  expect_identical(d_getMatrix(view), x[2:5, 3:5])
  expect_identical(d_getMatrix(inner), x[3:4, 4, drop = FALSE])
  d_scal(inner, 0)
  x[3:4, 4] <- 0
  expect_identical(d_getMatrix(parent), x)
  expect_identical(d_getVector(view, incx = -5), rev(x[2:5, 3:5][c(1, 6, 11)]))
  expect_identical(d_getVector(d_view(d_setVector(c(a = 1, b = 2, c = 3)), 2:3)), c(b = 2, c = 3))
  expect_identical(dim(d_view(parent, integer())), c(0L, 6L))
})

test_that("a view outlives its parent's name, but not d_free", {
  view <- d_view(d_setVector(1:1000), 3:4)
  gc()
  expect_identical(d_getVector(view), c(3, 4))
  parent <- d_setVector(1:5)
  view <- d_view(parent, 1:2)
  expect_refusal(d_free(view), "`x` is a view")
  d_free(parent)
  expect_refusal(d_getVector(view), "released by `d_free")
})

test_that("a view must be a block inside its parent", {
  x <- d_zeros(4, 4)
  for (rows in list(c(1, 3), 3:1, c(1.5, 2.5), c(1, NA), "a", TRUE, c(1, 1, 3))) {
    expect_refusal(d_view(x, rows), "`rows` must be consecutive")
  }
  expect_refusal(d_view(x, cols = 4:5), "`cols` must lie from 1 to 4")
  expect_refusal(d_view(x, 0:1), "`rows` must lie")
  expect_refusal(d_view(d_zeros(3), 1, 1), "`cols` must be NULL")
})
