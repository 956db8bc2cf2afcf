# Ordinary kriging from 2,000 sites to 20,000, from coordinates to result, against gstat.
sites <- function(n, seed) data.frame(x = pattern(n, seed), y = pattern(n, seed + 1))
observed <- cbind(sites(2000, 1), z = pattern(2000, 3))
wanted <- sites(20000, 4)
models <- list(
  exponential = list(
    d_covariance("exponential", 1, 0.2, nugget = 0.1), gstat::vgm(1, "Exp", 0.2, 0.1)
  ),
  matern = list(
    d_covariance("matern", 1, 0.2, 1.3, 0.1), gstat::vgm(1, "Mat", 0.2, 0.1, kappa = 1.3)
  )
)

do.call(rbind, Map(names(models), models, f = function(case, pair) {
  ours <- function() d_krige(d_gp(observed[1:2], wanted), observed$z, pair[[1]])
  theirs <- function(sites) {
    gstat::krige(z ~ 1, ~ x + y, observed, sites, pair[[2]], debug.level = 0)
  }
  difference <- max(abs(ours()[1:100, ] - theirs(wanted[1:100, ])[c("var1.pred", "var1.var")]))
  # gstat takes minutes, so it is stopped after `limit` seconds.
  limit <- 30
  job <- parallel::mcparallel(system.time(theirs(wanted))[["elapsed"]])
  seconds <- unlist(parallel::mccollect(job, wait = FALSE, timeout = limit))
  tools::pskill(job$pid[is.null(seconds)], tools::SIGKILL)
  peer <- if (is.null(seconds)) "gstat unfinished" else "gstat"
  result_row(case, median_seconds(ours), peer, min(seconds, limit), 5, difference, 1e-8)
}))
