#' gpublas: linear algebra and additive models on the GPU
#'
#' Keep matrices on an NVIDIA GPU, call BLAS on them, and fit the generalized additive models of
#' mgcv. Without a GPU the same code runs on a threaded CPU back end.
#'
#' * [d_info()], [d_backend()], [d_device()] and [d_threads()]: where work runs.
#' * [d_setMatrix()], [d_getMatrix()], [d_zeros()] and [d_view()]: [device objects][d_array-class].
#' * [d_memory()] and [d_free()]: their memory.
#' * [BLAS][gpublas-blas], [d_gram()] and [`%*%`][matrix-product]: linear algebra.
#' * R's own functions on device objects: [element-wise][device-elementwise],
#'   [summaries][device-summaries], [indexing][device-indexing] and
#'   [factorisations][device-factorisations]; and [batches][device-batches].
#' * [d_setSparse()], [d_csrmv()], [d_cg()] and [R's functions][sparse-functions]: sparse matrices.
#' * [d_bam()], [d_gam()] and [d_shards()]: generalized additive models.
#' * [d_gp()], [d_covariance()] and [d_krige()]: kriging and conditional simulation.
#' * [d_map()] and [d_kernel()]: your own kernels, in R or in CUDA C++.
#'
#' @section Errors:
#' Every error has the class `gpublas_error` and one of these:
#'
#' | Class | Cause |
#' | --- | --- |
#' | `gpublas_error_argument` | An argument has the wrong type, shape or value |
#' | `gpublas_error_memory` | An allocation does not fit |
#' | `gpublas_error_device` | The GPU, or a cluster's worker, is missing or has failed |
#' | `gpublas_error_numeric` | A computation has no finite answer |
#' | `gpublas_error_unsupported` | The request is valid, but gpublas cannot do it |
#'
#' @examples
#' x <- d_setMatrix(cbind(1, cars$speed))
#' solve(crossprod(x), crossprod(x, cars$dist))
#' d_info()
#' @keywords internal
#' @useDynLib gpublas, .registration = TRUE, .fixes = "C_"
#' @importFrom methods Ops setClass setMethod show
#' @importFrom Rcpp evalCpp
#' @importFrom utils gethash sethash
"_PACKAGE"

# What lasts as long as the R process.
process <- new.env()

# CUDA is not touched here: a context costs 0.2 s or more.
.onLoad <- function(libname, pkgname) {
  process$headers <- system.file("include", package = pkgname, lib.loc = libname)
  process$programs <- utils::hashtab()
  name <- Sys.getenv("GPUBLAS_BACKEND")
  if (nzchar(name)) {
    .Call(C_backend_setting, match_choice(name, backend_names, "GPUBLAS_BACKEND"))
  }
}

package_version_string <- function() getNamespaceVersion("gpublas")[[1]]

`%||%` <- function(x, y) if (is.null(x)) y else x
