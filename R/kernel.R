#' Run your own CUDA kernel
#'
#' `d_kernel()` compiles CUDA C++20 with NVRTC, which needs no GPU, and returns a function that
#' launches the kernel. Compiled kernels are kept until R ends. The views of `<gpublas/dense.h>` and
#' `<gpublas/sparse.h>` are included, in the namespace `gpublas`. The standard library is not
#' available, but CUDA's mathematical functions are.
#'
#' Arguments are matched to the kernel's parameters by position, and are checked before the launch.
#' `T` is `double`, `float` or `int`, which also holds logicals; and is `const` unless the kernel
#' writes the values.
#'
#' | Parameter | Argument |
#' | --- | --- |
#' | `double`, `float`, `int`, `Index` or `long long`, `bool` | A number, or `TRUE` or `FALSE` |
#' | `T*`, `VectorView<T>` | A dense device object without gaps; a row is also a `VectorView` |
#' | `MatrixView<T>` | Any dense device object. An array's later dimensions count as columns |
#' | `SparseVectorView<T>`, `CsrView<T>`, `CscView<T>` | A sparse device object in that format |
#' | `CooView<T>`, `BsrView<T>`, `BatchCsrView<T>` | The same |
#'
#' R data are uploaded for a dense parameter that is `const`. A sparse object whose values may be
#' written first gets its own copy of them, and drops what its products had kept.
#'
#' A kernel that reads or writes out of bounds can end all use of the GPU until R restarts.
#'
#' @param source A character vector with the lines of the source.
#' @param name A string: the name of a `__global__` function, with any template arguments.
#' @return A function `(..., grid, block = 256, shared = 0)` that launches the kernel and returns
#'   `NULL`, invisibly. `grid` and `block` are 1 to 3 whole numbers of blocks and of threads, and
#'   `shared` is the bytes of dynamic shared memory. Without a GPU, calling it is an error.
#' @examples
#' square <- d_kernel(
#'   "__global__ void square(gpublas::VectorView<double> x) {
#'      const gpublas::Index i = blockIdx.x * blockDim.x + threadIdx.x;
#'      if (i < x.size) x[i] *= x[i];
#'    }",
#'   "square"
#' )
#' if (d_info()$backend == "cuda") {
#'   x <- d_setVector(1:1000)
#'   square(x, grid = 4)
#'   x
#' }
#' @export
d_kernel <- function(source, name) {
  if (!is.character(source) || length(source) == 0 || anyNA(source)) {
    abort_expecting("source", "lines of CUDA C++", source)
  }
  pattern <- "\\A[A-Za-z_][A-Za-z0-9_:]*(<[A-Za-z0-9_:, -]*>)?\\z"
  if (!is.character(name) || !isTRUE(grepl(pattern, name, perl = TRUE))) {
    abort_expecting("name", "the name of a kernel", name)
  }
  source <- paste(enc2utf8(source), collapse = "\n")
  .Call(C_compile_kernel, source, name, process$headers)
  launcher(source, name)
}

# Users save this function, and with it the call to launch_kernel(), whose arguments must stay.
launcher <- function(source, name) {
  force(source)
  force(name)
  function(..., grid, block = 256, shared = 0) {
    launch_kernel(source, name, list(...), if (!missing(grid)) grid, block, shared)
  }
}

launch_kernel <- function(source, name, arguments, grid, block, shared) {
  invisible(.Call(C_launch_kernel, source, name, process$headers, arguments, grid, block, shared))
}

# The C++ core calls this, with the value in a list and the number of a view's format.
sparse_for_view <- function(box, number, writes, name) {
  x <- check_sparse(box[[1]], name)
  format <- c("vector", "csr", "csc", "coo", "bsr", "batch")[number]
  if (x@format != format) {
    abort("argument", "`{name}` must have the format {format}, not {x@format}.")
  }
  if (writes) {
    detach_values(x)
  }
  list(parts = x@parts, sizes = c(x@shape, x@block))
}

# Other objects may share these values, and plans hold copies of them.
detach_values <- function(x) {
  fresh <- with_values(x, d_clone(x@parts$values))
  assign("pointer", fresh@parts$values@storage$pointer, envir = x@parts$values@storage)
  .Call(C_sparse_assign, x@operator, if (.Call(C_sparse_is_ready, fresh@operator)) fresh@operator)
}
