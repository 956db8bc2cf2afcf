# The worker's side of R/cluster.R.

serve <- function(ticket, request) {
  name <- paste(Sys.getpid(), "on", Sys.info()[["nodename"]])
  reply <- list2env(list(ticket = ticket, worker = name))
  if (is.null(request) || !name %in% (request$active %||% name)) {
    return(as.list(reply))
  }
  arguments <- c(list(process$job), unname(request$each[name]), request$arguments)
  tryCatch(
    withCallingHandlers(
      reply$value <- do.call(request$task, arguments, quote = TRUE),
      warning = function(condition) {
        reply$warnings <- c(reply$warnings, conditionMessage(condition))
        invokeRestart("muffleWarning")
      }
    ),
    error = function(condition) {
      own <- inherits(condition, "gpublas_error")
      reply$kind <- if (own) sub("gpublas_error_", "", class(condition)[1]) else "argument"
      reply$error <- conditionMessage(condition)
    }
  )
  as.list(reply)
}

# Says what the worker runs on. Workers with equal `cards` or `cores` share them.
start_job <- function(state) {
  end_job(state)
  process$job <- new.env()
  host <- Sys.info()[["nodename"]]
  cores <- parallel::mcaffinity() %||% seq_len(parallel::detectCores())
  list(
    version = package_version_string(), cards = paste(host, Sys.getenv("CUDA_VISIBLE_DEVICES")),
    card_count = if (d_backend() == "cpu") 0 else .Call(C_device_count),
    cores = paste(host, toString(cores)), core_count = length(cores)
  )
}

settle_worker <- function(state, share) {
  state$threads <- d_threads(min(d_threads(), share$threads))
  state$device <- d_device(share$device)
  state$limit <- d_memory_limit()
  info <- d_info()
  if (info$backend == "cuda") {
    d_memory_limit(min(state$limit, 0.9 * info$devices$memory[share$device] / share$sharers))
  }
  NULL
}

end_job <- function(state) {
  process$job <- NULL
  if (!is.null(state$rows)) {
    .Call(C_close_rows, state$rows)
  }
  if (!is.null(state$limit)) {
    d_memory_limit(1) # hands a GPU's cached memory back, for other processes
    d_memory_limit(state$limit)
  }
  d_device(state$device %||% d_device())
  d_threads(state$threads %||% d_threads())
  NULL
}
