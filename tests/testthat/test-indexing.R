skip_on_cran()
withr::local_seed(3)
subscripts <- alist(
  , 2, 2:3, c(3, 1, 1), -1, -(1:3), 0, c(0, 2), 1.9, c(TRUE, FALSE), c(TRUE, NA, FALSE), NA,
  c(1, NA), 9, c(-1, 2),
  integer(), NULL, "b", c("C", "A"), rep(TRUE, 20), factor(c("u", "v"))
)

test_that("matrices and vectors take every kind of subscript as base R does", {
  x <- named_matrix(3, 4)
  for (i in seq_along(subscripts)) {
    one <- as.call(c(quote(`[`), quote(x), subscripts[i]))
    two <- lapply(seq_along(subscripts), function(j) as.call(c(as.list(one), subscripts[j])))
    expect_like_base(c(one, two, lapply(two[1:3], replace, "drop", FALSE)), list(x = x))
    expect_like_base(one, list(x = c(a = 1L, b = NA, c = 3L)))
    expect_like_base(one, list(x = c(TRUE, FALSE, NA)))
  }
  expect_like_base(
    expression(
      x[[2]], x[[2, "B"]], x[[20]], x[[1:2]], x[1, 2, 3], x[cbind(c(1, 3, 0, NA), 2)],
      x[cbind("a", "B")], x[cbind(4, 1)], x[cbind(-1, 1)]
    ),
    list(x = x)
  )
  cube <- array(rnorm(24), 2:4, list(NULL, letters[1:3], LETTERS[1:4]))
  expect_like_base(
    expression(
      x[, , 2], x[1, -1, c("D", "A")], x[, 1, 1, drop = FALSE], x[1, 1], x[5:7], x[cbind(2, 3, 4)]
    ),
    list(x = cube)
  )
})

test_that("assignment takes every kind of subscript as base R does", {
  assigning <- function(target, value) call("{", call("<-", target, value), quote(x))
  for (i in seq_along(subscripts)) {
    one <- as.call(c(quote(`[`), quote(x), subscripts[i]))
    two <- lapply(c(1, 3:5, 11, 14), function(j) as.call(c(as.list(one), subscripts[j])))
    for (value in list(0.5, 1:2, 1:6, NULL)) {
      expect_like_base(lapply(two, assigning, value), list(x = named_matrix(3, 4)))
      if (!is.character(tryCatch(eval(subscripts[[i]]), error = function(condition) NULL))) {
        expect_like_base(assigning(one, value), list(x = c(a = 1L, b = NA, c = 3L)))
        expect_like_base(assigning(one, value), list(x = matrix(c(TRUE, FALSE), 2, 3)))
      }
    }
  }
  expect_like_base(
    Map(
      assigning, expression(x[cbind(1:2, 2:1)], x[[2, 2]], diag(x), diag(x), diag(x)),
      list(1:2, 0, 7, 1:3, 1:2)
    ),
    list(x = named_matrix(3, 4))
  )
  x <- d_setVector(c(a = 1))
  expect_refusal(x["b"] <- 2, "Adding a name", "unsupported")
})

test_that("masks and positions on the device serve as subscripts", {
  inputs <- list(x = replace(random_matrix(300, 3), 4, NA), y = c(5L, 1L, 5L))
  expect_like_base(
    expression(
      x[x > 0], x[x[, 1] > 0, ], x[y, ], x[-y, 2], x[which(x > 1)], x[y > 2], x[, y > 2],
      replace(x, x < 0, 0),
      replace(x, y, 1:3), replace(x, x < 0, 1:2), replace(x, !is.na(x) & x > 0, -x[which(x > 0)])
    ),
    inputs
  )
})

test_that("binding follows base R in shapes, types and names", {
  operands <- list(
    named_matrix(3, 2), matrix(1:6, 2), random_matrix(3, 3), c(p = 1, q = 2, r = 3), c(TRUE, NA),
    5L, numeric(), random_matrix(3, 0)
  )
  calls <- expression(
    cbind(x, y), rbind(x, y), cbind(u = x, y, 1), rbind(NULL, x, y + 0L), c(x, y), c(u = x, y, NULL)
  )
  for (x in operands) {
    for (y in operands) {
      expect_like_base(calls, list(x = x, y = y), list("x", c("x", "y")))
    }
  }
  expect_like_base(expression(cbind(1, x), rbind(0L, x)), list(x = named_matrix(2, 2)))
})

test_that("shapes, diagonals and coercions follow base R", {
  calls <- expression(
    t(x), diag(x), drop(x), head(x, 2), head(x, -1), tail(x, 2), rep(c(x), 2), rep(c(x), each = 2),
    rev(x), as.matrix(x),
    as.vector(x), as.numeric(x), as.integer(x), as.logical(x), is.numeric(x), is.matrix(x),
    unname(x),
    `dim<-`(x, c(1, length(x))), `dim<-`(x, NULL), `dim<-`(x, 100),
    `colnames<-`(x, seq_len(NCOL(x))), `dimnames<-`(x, NULL),
    `rownames<-`(x, 1:50), isTRUE(all.equal(x, x + 1e-12))
  )
  square <- matrix(1:9, 3, dimnames = list(1:3, 1:3))
  inputs <- list(
    named_matrix(3, 4), random_matrix(100, 110), square, named_matrix(1, 3), c(a = 2, b = 3),
    c(TRUE, NA, FALSE), random_matrix(0, 3)
  )
  for (x in inputs) {
    expect_like_base(calls, list(x = x))
  }
  expect_like_base(expression(diag(x), diag(x, 2), diag(x, 2, 3), setNames(x, "a")), list(x = 3))
})

test_that("no result shares memory with its argument", {
  x <- d_setMatrix(named_matrix(1, 3))
  before <- d_getMatrix(x)
  results <- list(
    c(x), drop(x), `dim<-`(x, c(3, 1)), `dimnames<-`(x, NULL), x[], x[, , drop = FALSE], t(x), +x,
    d_pmin(x), scale(x, FALSE, FALSE), head(x)
  )
  for (result in results) {
    d_scal(result, 0)
    d_free(result)
  }
  expect_identical(d_getMatrix(x), before)
})
