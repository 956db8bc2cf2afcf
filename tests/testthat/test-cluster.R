data <- simulate_curves(12001)
formula <- y ~ x1 * f + s(x0) + s(x2, by = f, bs = "cr", k = 6) + s(g, bs = "re")
cluster <- local_cluster()

on_workers <- function(cluster, f) unlist(parallel::clusterCall(cluster, travelling(f)))
worker_memory <- function(cluster) on_workers(cluster, function() gpublas::d_memory()$used)

expect_same_on <- function(cluster, call) {
  resident <- eval.parent(call)
  call$cluster <- quote(cluster)
  expect_equal_fits(eval(call, list(cluster = cluster), parent.frame()), resident)
}

# A family whose worker does `action` at the given pass, if its rows are the later ones.
sabotaged <- function(action, pass) {
  family <- poisson()
  calls <- 0
  home <- Sys.getpid()
  family$variance <- travelling(
    function(mu) {
      calls <<- calls + (Sys.getpid() != home && length(mu) == 6001)
      if (calls == pass) eval(action)
      mu
    },
    action = substitute(action), pass = pass, calls = calls, home = home
  )
  family
}

test_that("a cluster gives the resident fit", {
  data$w[c(6000, 9000)] <- 0
  data$x0[7] <- NA
  data$stage <- findInterval(data$y, c(0, 1)) + 1
  own <- replace(poisson(), "variance", list(travelling(function(mu) 1 * mu)))
  calls <- alist(
    d_bam(formula, data = data, weights = w, method = "REML", na.action = na.exclude),
    d_bam(update(formula, cbind(of_five, 5 - of_five) ~ .), binomial(), data),
    d_bam(update(formula, count ~ . + offset(log(exposure))), mgcv::nb(), data),
    d_bam(stage ~ s(x0, bs = "cr"), mgcv::ocat(R = 3), data),
    d_bam(update(formula, count ~ .), own, data),
    d_bam(y ~ g + z + poly(x1, 2) + te(x0, x3), data = data, paraPen = list(g = list(diag(19))))
  )
  for (call in calls) {
    expect_same_on(cluster, call)
  }
  prefit <- d_bam(formula, data = data, fit = FALSE, cluster = cluster)
  expect_same_on(cluster, quote(d_bam(G = prefit)))
  expect_identical(worker_memory(cluster), c(0, 0))
  expect_identical(d_bam(G = prefit, cluster = cluster)$backend, d_info()$backend)
})

test_that("AR1 series run from one worker to the next", {
  for (start in c(1, 6000, 6001, 6002)) {
    data$first <- seq_len(nrow(data)) == start
    expect_same_on(cluster, quote(d_bam(formula, data = data, rho = 0.6, AR.start = first)))
  }
  data$w[6000] <- 0
  expect_same_on(cluster, quote(d_bam(count ~ s(x0), poisson(), data, weights = w, rho = -0.3)))
})

test_that("all workers round to one grid, though none has enough points to round by itself", {
  data <- data[order(data$x0), ]
  for (size in c(20, 100, 200)) {
    expect_same_on(
      cluster, quote(d_bam(y ~ s(x0, x3, xt = list(max.knots = 50)), data = data, discrete = size))
    )
  }
})

test_that("workers stream what they cannot hold, and keep their own settings", {
  on_workers(cluster, function() c(gpublas::d_memory_limit(3.5e5), gpublas::d_threads(2)))
  withr::defer(on_workers(cluster, function() gpublas::d_memory_limit(Inf)))
  data <- rbind(data, data, data)
  expect_same_on(
    cluster, quote(d_bam(y ~ s(x0, bs = "cr") + s(x2, bs = "cr"), data = data, rho = 0.5))
  )
  settings <- on_workers(cluster, function() c(gpublas::d_memory_limit(), gpublas::d_threads()))
  expect_identical(settings, c(3.5e5, 2, 3.5e5, 2))
  expect_refusal(
    d_bam(y ~ te(x0, x3, k = 12), data = data, cluster = cluster),
    "Worker 1 \\(process [0-9]+ on .*\\) failed: .* needs about", "memory"
  )
})

test_that("what travels does not grow with the rows, beyond the rows themselves", {
  sent <- function(rows) {
    sizes <- numeric()
    count <- function(requests) sizes <<- c(sizes, length(serialize(requests, NULL)))
    namespace <- asNamespace("gpublas")
    suppressMessages(
      trace("exchange", bquote(.(count)(requests)), where = namespace, print = FALSE)
    )
    on.exit(suppressMessages(untrace("exchange", where = namespace)))
    many <- data[rep_len(seq_len(nrow(data)), rows), ]
    d_bam(success ~ s(x0, bs = "cr") + s(g, bs = "re"), binomial(), many, cluster = cluster)
    sort(sizes, decreasing = TRUE)
  }
  sizes <- sent(1e5)
  expect_lt(sizes[1], 1e5 * 25)
  expect_equal(sizes[2], sent(2e4)[1], tolerance = 0.01)
  expect_lt(sizes[3], 1000)
})

test_that("workers on one host take different GPUs, and divide its cores", {
  found <- data.frame(
    cards = c("a", "a", "b", "a", "c"), card_count = c(2, 2, 2, 2, 0),
    cores = c("a", "a", "b", "a", "c"), core_count = c(8, 8, 8, 8, 1)
  )
  shares <- do.call(rbind, lapply(worker_shares(found), unlist))
  expect_equal(unname(shares), cbind(c(1, 2, 1, 1, 1), c(2, 1, 1, 2, 1), c(2, 2, 8, 2, 1)))
})

test_that("a worker's failure names it, and leaves the cluster in working order", {
  expect_refusal(
    d_bam(count ~ s(x0), sabotaged(stop("out of luck"), 2), data, cluster = cluster),
    "Worker 2 \\(process [0-9]+ on .*\\) failed: out of luck"
  )
  expect_identical(worker_memory(cluster), c(0, 0))
  expect_warning(
    d_bam(count ~ s(x0), sabotaged(warning("a close call"), 2), data, cluster = cluster),
    "a close call"
  )
  expect_refusal(d_bam(formula, data = data, cluster = 2), "`cluster` must be a cluster")
})

test_that("an interrupt frees the workers, and leaves no reply behind", {
  family <- sabotaged(c(tools::pskill(home, tools::SIGINT), Sys.sleep(0.5)), 2)
  outcome <- tryCatch(d_bam(count ~ s(x0), family, data, cluster = cluster), interrupt = class)
  expect_identical(outcome[1], "interrupt")
  expect_identical(worker_memory(cluster), c(0, 0))
})

# R CMD check allows two workers at a time.
parallel::stopCluster(cluster)

for (kind in c("PSOCK", "mirai")) {
  test_that(paste("a", kind, "worker that dies is named, and the other is freed"), {
    if (kind == "mirai") skip_if_not_installed("mirai")
    make <- if (kind == "mirai") mirai::make_cluster else parallel::makePSOCKcluster
    cluster <- local_cluster(2, make)
    processes <- on_workers(cluster, function() Sys.getpid())
    expect_same_on(cluster, quote(d_bam(update(formula, count ~ .), poisson(), data, rho = 0.2)))
    shards <- shards_of(cluster, split(data, seq_len(nrow(data)) > 3000))
    expect_equal(coef(d_bam(formula, data = shards)), coef(d_bam(formula, data = data)))

    dying <- sabotaged(tools::pskill(Sys.getpid(), tools::SIGKILL), 2)
    message <- tryCatch(
      d_bam(count ~ s(x0), dying, data, cluster = cluster),
      gpublas_error_device = conditionMessage
    )
    survivor <- if (kind == "mirai") cluster else cluster[1]
    left <- unique(on_workers(survivor, function() Sys.getpid()))
    dead <- setdiff(processes, left)
    expect_match(message, paste("Worker [12] \\(process", dead, "on .* has died"))
    expect_true(all(worker_memory(survivor) == 0))
    expect_refusal(d_bam(formula, data = data, cluster = cluster), "Worker 2 has died", "device")
    tools::pskill(left, tools::SIGKILL)
    Sys.sleep(0.2)
    expect_refusal(d_bam(formula, data = data, cluster = cluster), "Worker 1 has died", "device")
    if (kind == "PSOCK") lapply(cluster, function(node) close(node$con))
  })
}
