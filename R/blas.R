#' BLAS on device objects
#'
#' The routines have the meaning and the storage schemes of the reference BLAS, in double and in
#' float, on both back ends.
#'
#' | Level | Routines |
#' | --- | --- |
#' | 1 | [Reductions][d_dot], [updates][d_axpy], [rotations][d_rot] |
#' | 2 | [Products][d_gemv], [triangular products and solves][d_trmv], [updates][d_ger] |
#' | 3 | [Products][d_gemm], [symmetric updates][d_syrk], [triangular ones][d_trmm] |
#' | Beyond | [d_geam()], [d_dgmm()], [d_gram()] |
#'
#' @section Operands:
#' * A routine writes into its output operand, which must be a device object, and returns it
#'   invisibly. Where the output is `NULL`, the routine allocates it and returns it visibly.
#' * An input may be R data, which are uploaded, or an integer or logical device object. It takes
#'   the precision of the other device operands. Mixing float and double device operands is an
#'   error.
#' * Sizes come from the operands, and must match exactly. Use [d_view()] for part of a matrix.
#' * A vector serves as a matrix of one column, and a matrix as the vector of its elements.
#' * An input may share memory with the output: it is then copied first.
#' * Where `beta` is 0 the output is not read, and where `alpha` is 0 the inputs are not.
#'
#' @section Increments:
#' With `incx`, a routine uses elements 1, `1 + abs(incx)`, and so on to the end of `x`, which sets
#' their number. It visits them in reverse order if `incx` is negative.
#'
#' @section Storage:
#' * **Full.** Only the triangle `uplo` of a symmetric or triangular matrix is read or written.
#' * **Packed.** That triangle column by column, as `x[upper.tri(x, diag = TRUE)]` gives it.
#' * **Band.** Column `j` holds the band's part of column `j`, so that each diagonal is a row.
#'   Element `[i, j]` is in row `ku + 1 + i - j`, for `ku` diagonals above the main one: `k` if
#'   `uplo` is `"U"`, and 0 if it is `"L"`. Unused corners and further rows are not read.
#'
#' @name gpublas-blas
NULL

# A routine's result is visible only if the routine allocated it.
written <- function(output, result) if (is.null(output)) result else invisible(result)
