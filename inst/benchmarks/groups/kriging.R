# One conditional draw under new parameters, against the same algebra in PyTorch.
sizes <- list(c(200, 5000), c(5000, 10000))
peers <- read_peer("python3", c("-B peers/kriging.py", unlist(sizes)))

do.call(rbind, lapply(sizes, function(size) {
  sites <- Map(function(n, seed) matrix(pattern(2 * n, seed), n), size, 1:2)
  gp <- d_gp(sites[[1]], sites[[2]])
  on.exit(d_free(gp))
  y <- pattern(size[1], 3)
  range <- 0.2
  covariance <- function() d_covariance("exponential", range = range, nugget = 0.01)
  # The two draw different normal numbers, so their conditional means are compared.
  means <- d_krige(gp, y, covariance(), 0)$mean
  run <- function() {
    range <<- range * 1.0001
    d_gp_simulate(gp, y, covariance(), 0)
  }
  against(peers, paste(size, collapse = " + "), run, checksum(means), 1.5)
}))
