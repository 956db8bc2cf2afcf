#' Level 1 BLAS: reductions
#'
#' `d_dot()` is `sum(x * y)`, `d_asum()` is `sum(abs(x))`, and `d_nrm2()` is `sqrt(sum(x^2))`
#' without overflow. `d_iamax()` and `d_iamin()` are `which.max(abs(x))` and `which.min(abs(x))`
#' among the elements that are visited: they pass over `NA` and `NaN`, and give 0 if nothing is
#' left.
#'
#' @param x,y Vectors: device objects or R data.
#' @param incx,incy Whole numbers other than 0: the steps between the elements that are used.
#' @return An R number.
#' @seealso [gpublas-blas] for the rules that all routines share.
#' @examples
#' x <- d_setVector(c(3, -4))
#' d_dot(x, c(1, 1))
#' c(d_asum(x), d_nrm2(x), d_iamax(x), d_iamin(x))
#' @export
d_dot <- function(x, y, incx = 1, incy = 1) .Call(C_dot, x, y, incx, incy)

#' @rdname d_dot
#' @export
d_asum <- function(x, incx = 1) .Call(C_asum, x, incx)

#' @rdname d_dot
#' @export
d_nrm2 <- function(x, incx = 1) .Call(C_nrm2, x, incx)

#' @rdname d_dot
#' @export
d_iamax <- function(x, incx = 1) as_sizes(.Call(C_iamax, x, incx))

#' @rdname d_dot
#' @export
d_iamin <- function(x, incx = 1) as_sizes(.Call(C_iamin, x, incx))

#' Level 1 BLAS: updates
#'
#' `d_axpy()` sets `y = alpha * x + y`, `d_scal()` sets `x = alpha * x`, `d_copy()` sets `y = x`,
#' and `d_swap()` exchanges the values of `x` and `y`.
#'
#' @inheritParams d_dot
#' @param x,y Vectors. One that is written must be a device object.
#' @param alpha A number.
#' @return The vector that was written, invisibly; for `d_swap()`, a list of both.
#' @inherit d_dot seealso
#' @examples
#' y <- d_setVector(1:6)
#' d_axpy(c(1, 1, 1), y, alpha = 10, incy = 2)
#' d_scal(y, -1)
#' d_swap(d_copy(6:1, d_zeros(6)), y)
#' y
#' @export
d_axpy <- function(x, y, alpha = 1, incx = 1, incy = 1) {
  invisible(.Call(C_axpy, x, y, alpha, incx, incy))
}

#' @rdname d_axpy
#' @export
d_scal <- function(x, alpha = 1, incx = 1) invisible(.Call(C_scal, x, alpha, incx))

#' @rdname d_axpy
#' @export
d_copy <- function(x, y, incx = 1, incy = 1) invisible(.Call(C_copy, x, y, incx, incy))

#' @rdname d_axpy
#' @export
d_swap <- function(x, y, incx = 1, incy = 1) {
  invisible(list(x = x, y = .Call(C_swap, x, y, incx, incy)))
}

#' Level 1 BLAS: plane rotations
#'
#' `d_rot()` replaces each pair `(x, y)` by `(c * x + s * y, c * y - s * x)`, and `d_rotg()` finds
#' the rotation that takes `(a, b)` to `(r, 0)`.
#'
#' `d_rotm()` multiplies each pair by the 2 x 2 matrix `H` in `param`, and `d_rotmg()` finds the `H`
#' that takes `(x1, y1)` to a vector with a second element of 0, in the scaling
#' `sqrt(c(d1, d2))`.
#'
#' @inheritParams d_dot
#' @param x,y Device vectors that share no memory.
#' @param c,s Numbers: the cosine and the sine.
#' @param param The numbers `c(flag, H[1, 1], H[2, 1], H[1, 2], H[2, 2])`. A flag of -1 uses all
#'   four; 0 implies a diagonal of ones; 1 implies `H[2, 1] = -1` and `H[1, 2] = 1`; -2 is the
#'   identity.
#' @param a,b,d1,d2,x1,y1 Finite numbers. `d1` must not be negative.
#' @return `d_rot()` and `d_rotm()` return a list of `x` and `y`, invisibly. `d_rotg()` returns a
#'   list of `r`, `z` (BLAS's encoding of the rotation), `c` and `s`. `d_rotmg()` returns a list of
#'   the new `d1`, `d2` and `x1`, and `param`.
#' @inherit d_dot seealso
#' @examples
#' x <- d_setVector(c(3, 1))
#' y <- d_setVector(c(4, 1))
#' rotation <- d_rotg(3, 4)
#' print(d_rot(x, y, rotation$c, rotation$s))
#' print(d_rotm(d_setVector(3), d_setVector(4), d_rotmg(1, 1, 3, 4)$param))
#' @export
d_rot <- function(x, y, c, s, incx = 1, incy = 1) {
  invisible(list(x = x, y = .Call(C_rot, x, y, c, s, incx, incy)))
}

#' @rdname d_rot
#' @export
d_rotm <- function(x, y, param, incx = 1, incy = 1) {
  invisible(list(x = x, y = .Call(C_rotm, x, y, param, incx, incy)))
}

#' @rdname d_rot
#' @export
d_rotg <- function(a, b) {
  values <- .Call(C_rotg, c(check_number(a), check_number(b)))
  list(r = values[1], z = values[2], c = values[3], s = values[4])
}

#' @rdname d_rot
#' @export
d_rotmg <- function(d1, d2, x1, y1) {
  if (check_number(d1) < 0) {
    abort_expecting("d1", "at least 0", d1)
  }
  values <- .Call(C_rotmg, c(d1, check_number(d2), check_number(x1), check_number(y1)))
  list(d1 = values[1], d2 = values[2], x1 = values[3], param = values[5:9])
}
