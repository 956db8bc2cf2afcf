backend_names <- c("auto", "cpu", "cuda")

#' Choose where work runs
#'
#' Reads or sets the back end on which new objects are made and models are fitted. An existing
#' object stays where it was made, and so does work on it.
#'
#' * `"auto"`, the default, takes the GPU where there is one and otherwise the CPU. A GPU that is
#'   visible but unusable gives one warning. A model too small to gain from a GPU is fitted on the
#'   CPU.
#' * `"cpu"` never touches a GPU.
#' * `"cuda"` fails rather than fall back.
#'
#' The environment variable `GPUBLAS_BACKEND` sets the choice when the package loads.
#'
#' @param name A string: `"auto"`, `"cpu"` or `"cuda"`.
#' @return Without an argument, the current choice. With one, the old choice, invisibly.
#' @seealso [d_info()] for the back end that the choice leads to.
#' @examples
#' old <- d_backend("cpu")
#' d_info()$backend
#' d_backend(old)
#' @export
d_backend <- function(name) {
  if (missing(name)) {
    return(backend_names[.Call(C_backend_setting, NULL)])
  }
  old <- .Call(C_backend_setting, match_choice(name, backend_names))
  if (name == "cuda") {
    withCallingHandlers(.Call(C_current_place), error = function(e) .Call(C_backend_setting, old))
  }
  invisible(backend_names[old])
}

#' Choose a GPU
#'
#' Reads or sets the GPU on which new objects are made. Existing objects stay where they are.
#'
#' @param index A whole number: a row of `d_info()$devices`. 1 is accepted even without a GPU.
#' @return Without an argument, the current index. With one, the old index, invisibly.
#' @examples
#' d_device()
#' @export
d_device <- function(index) {
  if (missing(index)) {
    return(.Call(C_device_setting, NULL))
  }
  check_count(index, min = 1)
  found <- if (index > 1) .Call(C_device_count)
  if (index > max(found, 1)) {
    abort("device", "`index` is {index}, but {found} GPU{?s} {?is/are} visible.")
  }
  invisible(.Call(C_device_setting, index))
}

#' Set the number of CPU threads
#'
#' The threads run the CPU back end's own loops and large transfers to and from a GPU. R's BLAS
#' keeps its own setting.
#'
#' The default is the number of cores that the process may use, within `OMP_NUM_THREADS`,
#' `OMP_THREAD_LIMIT` and `SLURM_CPUS_PER_TASK`. It is always 1 in a forked process.
#'
#' @param n A whole number from 1 to 1024.
#' @return Without an argument, the number of threads. With one, the old number, invisibly.
#' @examples
#' old <- d_threads(1)
#' d_threads(old)
#' @export
d_threads <- function(n) {
  if (missing(n)) {
    return(.Call(C_threads_setting, NULL))
  }
  invisible(.Call(C_threads_setting, check_count(n, min = 1, max = most_threads)))
}

most_threads <- 1024

#' Wait for queued work
#'
#' Calls on a GPU return before their work is done, and whatever brings values back to R waits for
#' it. So this is needed only for timing.
#'
#' @return `NULL`, invisibly.
#' @examples
#' x <- d_setMatrix(diag(100))
#' system.time({
#'   y <- x %*% x
#'   d_sync()
#' })
#' @export
d_sync <- function() invisible(.Call(C_synchronize))

#' Describe the back end
#'
#' @return A list with a print method:
#' * `backend`: `"cuda"` or `"cpu"`, where new objects are made.
#' * `reason`: why.
#' * `build`: what was compiled, and why.
#' * `threads`: see [d_threads()].
#' * `devices`: a data frame with each GPU's `name`, compute `capability` and `memory` in bytes.
#' * `versions`: a named character vector.
#' @examples
#' d_info()
#' @export
d_info <- function() {
  found <- .Call(C_info)
  versions <- c(gpublas = package_version_string(), R = format(getRversion()))
  structure(
    list(
      backend = found$backend, reason = found$reason, build = found$build,
      threads = d_threads(), devices = as.data.frame(found$devices),
      versions = c(versions, found$versions)
    ),
    class = "d_info"
  )
}

#' @export
print.d_info <- function(x, ...) {
  devices <- x$devices
  writeLines(c(
    paste0("Back end: ", x$backend, ". ", x$reason),
    paste("Package: ", x$build),
    paste("Threads: ", x$threads),
    sprintf(
      "GPU %d:    %s, compute capability %s, %s", seq_len(nrow(devices)), devices$name,
      devices$capability, vapply(devices$memory, format_bytes, "")
    ),
    paste("Versions:", toString(paste(names(x$versions), x$versions)))
  ))
  invisible(x)
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "IEC")
}
