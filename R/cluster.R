# Runs one job's tasks on the workers of a cluster of the parallel package. A worker is known by its
# host and process, since a mirai cluster does not tie its nodes to its workers.

check_cluster <- function(cluster, name = deparse(substitute(cluster))) {
  if (!inherits(cluster, "cluster") || length(cluster) == 0) {
    abort_expecting(name, "a cluster of the parallel package", cluster)
  }
  cluster
}

# The workers hold the job's state until the caller returns. `active` lists those that have rows, in
# the rows' order.
hire_crew <- function(cluster, caller = parent.frame()) {
  crew <- list2env(list(cluster = cluster, nodes = seq_along(cluster)))
  withr::defer(exchange(crew, list(list(task = "end_job"))), caller)
  replies <- exchange(crew, list(list(task = "start_job")))
  workers <- vapply(replies, `[[`, "", "worker")
  # In a mirai cluster, one worker answers for another that has died.
  crew$workers <- crew$active <- ifelse(duplicated(workers), crew$nodes, workers)
  found <- do.call(rbind, lapply(values_of(crew, replies), as.data.frame))
  other <- which(found$version != package_version_string())
  if (length(other) > 0) {
    abort(
      "unsupported", "{worker_label(crew, crew$workers[other[1]])} has gpublas",
      "{found$version[other[1]]}, and this R has {package_version_string()}."
    )
  }
  ask(crew, "settle_worker", each = worker_shares(found))
  crew
}

# Workers that see the same GPUs take them in turn, and those on the same cores divide them.
worker_shares <- function(found) {
  among <- function(key, count) stats::ave(seq_along(key), key, FUN = count)
  device <- (among(found$cards, seq_along) - 1) %% pmax(found$card_count, 1) + 1
  Map(
    list,
    device = device, sharers = among(paste(found$cards, device), length),
    threads = pmax(found$core_count %/% among(found$cores, length), 1)
  )
}

worker_label <- function(crew, worker) {
  known <- if (grepl(" on ", worker, fixed = TRUE)) paste0(" (process ", worker, ")")
  paste0("Worker ", match(worker, crew$workers), known)
}

# Calls the package's function `task` on each active worker, with its state, any element of `each`
# and then `...`. All of `each` goes to every worker, so it should be small.
ask <- function(crew, task, ..., each = NULL) {
  own <- if (!is.null(each)) stats::setNames(each, crew$active)
  request <- list(task = task, arguments = list(...), each = own, active = crew$active)
  values_of(crew, exchange(crew, list(request)))
}

# As ask(), but each of the `payloads` travels to only one worker. Those become the active ones.
deal <- function(crew, task, payloads, ...) {
  requests <- lapply(crew$nodes, function(k) {
    if (k <= length(payloads)) list(task = task, arguments = list(payloads[[k]], ...))
  })
  replies <- exchange(crew, requests)
  takers <- vapply(replies, `[[`, "", "worker")[seq_along(payloads)]
  crew$active <- takers
  values_of(crew, replies)
}

# The active workers' values. Whatever went wrong on any worker is signalled here.
values_of <- function(crew, replies) {
  workers <- vapply(replies, `[[`, "", "worker")
  lost <- setdiff(crew$workers, workers[!vapply(replies, function(x) isTRUE(x$lost), TRUE)])
  if (length(lost) > 0) {
    abort("device", "{worker_label(crew, lost[1])} has died or cannot be reached.")
  }
  for (message in unique(unlist(lapply(replies, `[[`, "warnings")))) {
    signal_warning(message)
  }
  for (reply in Filter(function(reply) !is.null(reply$error), replies)) {
    abort(reply$kind, "{worker_label(crew, reply$worker)} failed: {reply$error}")
  }
  lapply(replies[match(crew$active, workers)], `[[`, "value")
}

# Sends each node its request, recycled, and returns the replies. clusterApply() would stop reading
# at a dead worker, and leave the others' replies for their next caller. So this calls the two
# functions beneath it, and passes over any reply to an earlier call that was interrupted.
exchange <- function(crew, requests) {
  send <- utils::getFromNamespace("sendCall", "parallel")
  receive <- utils::getFromNamespace("recvResult", "parallel")
  ticket <- process$ticket <- (process$ticket %||% 0) + 1
  nodes <- lapply(crew$nodes, function(k) crew$cluster[[k]])
  # mirai would wait for a worker to connect.
  deserted <- inherits(crew$cluster, "miraiCluster") && mirai::status(crew$cluster)$connections == 0
  failure <- function(condition) structure(1, class = "try-error")
  sent <- Map(nodes, requests, f = function(node, request) {
    if (deserted) {
      return(failure())
    }
    tryCatch(send(node, serve_stub, list(ticket, request)), error = failure)
  })
  Map(nodes, sent, crew$nodes, f = function(node, reply, k) {
    while (!inherits(reply, "try-error") && !(is.list(reply) && identical(reply$ticket, ticket))) {
      reply <- tryCatch(receive(node), error = failure)
    }
    if (is.list(reply)) {
      return(reply)
    }
    worker <- crew$workers[k] %||% as.character(k)
    list(worker = worker, lost = !is.character(reply), kind = "device", error = trimws(reply[1]))
  })
}

# This travels, and fails plainly where the package is not installed.
serve_stub <- local(function(...) asNamespace("gpublas")$serve(...), baseenv())
