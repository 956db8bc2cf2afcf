test_that("print and str show the class, size, type, place and first values", {
  withr::local_options(width = 80)
  expect_snapshot(transform = function(lines) sub("on (cpu|cuda:[0-9]+)", "on PLACE", lines), {
    d_setVector(c(a = 1.5, b = NA))
    d_setVector(1:2000)
    d_setMatrix(matrix(1:80, 10, dimnames = list(letters[1:10], NULL)))
    d_setMatrix(matrix(0, 0, 3))
    str(list(x = d_setMatrix(matrix(1:6, 2))))
  })
  expect_output(print(d_setVector(1)), paste("on", d_info()$backend))
})
