#' Memory accounts and limit
#'
#' Each back end and each GPU keeps its own accounts and its own limit. These functions act on the
#' current one.
#'
#' R's collector cannot see this memory, so gpublas runs it when allocations have piled up (a
#' quarter of a GPU, or 256 MiB on the CPU) and before it lets an allocation fail. Loops need no
#' [gc()].
#'
#' @param bytes A positive number, or `Inf` for no limit but the machine's. An allocation that would
#'   pass the limit is an error of class `gpublas_error_memory`.
#' @return `d_memory()` returns a list of bytes:
#' * `used` by objects that have not yet been collected or freed;
#' * `peak`, the most that has been in use;
#' * `cached`: freed, and kept by a GPU's pool for the next allocation;
#' * `limit`.
#'
#' `d_memory_limit()` returns the limit, or with an argument the old limit, invisibly.
#' @examples
#' old <- d_memory_limit(d_memory()$used + 2^20)
#' try(d_zeros(1000, 1000))
#' d_memory_limit(old)
#' @export
d_memory <- function() .Call(C_memory_accounts)

#' @rdname d_memory
#' @export
d_memory_limit <- function(bytes) {
  if (missing(bytes)) {
    return(.Call(C_limit_setting, NULL))
  }
  if (!is_number(bytes) || bytes <= 0) {
    abort_expecting("bytes", "a positive number", bytes)
  }
  invisible(.Call(C_limit_setting, bytes))
}

#' Size and release of a device object
#'
#' `d_free()` releases an object's memory at once. Using the object or one of its views afterwards
#' is an error, and freeing it again does nothing. A view owns no memory, so freeing one is an
#' error.
#'
#' @param x A [dense][d_array-class] or [sparse][d_sparse-class] device object, or a result of
#'   [d_gp()].
#' @return `d_free()` returns `NULL`, invisibly. `d_bytes()` returns the bytes that the elements of
#'   `x` take, which is 0 once it is freed. That leaves out what it keeps to speed up later calls.
#' @examples
#' x <- d_zeros(100, 100)
#' d_bytes(x)
#' d_free(x)
#' x
#' @export
d_free <- function(x) {
  if (is_sparse(x)) free_sparse(x) else if (is_gp(x)) free_gp(x) else .Call(C_free_array, x)
  invisible()
}

#' @rdname d_free
#' @export
d_bytes <- function(x) {
  if (is_sparse(x) || is_gp(x)) {
    return(sum(vapply(x@parts, d_bytes, 0)))
  }
  .Call(C_describe_array, x)$bytes %||% 0
}

# The C++ core calls this under memory pressure.
collect_garbage <- function(full) gc(verbose = FALSE, full = full)
