# Kriging as its textbook formulas have it.

random_sites <- function(count, dimensions = 2) matrix(runif(count * dimensions), count)

# `covariance` is a function of a matrix of distances. `beta` holds any known coefficients.
plain_kriging <- function(coords, newcoords, y, covariance, x, newx, beta = NULL, error = 0) {
  old <- seq_len(nrow(coords))
  joint <- covariance(unname(as.matrix(dist(rbind(coords, newcoords)))))
  observed <- joint[old, old] + diag(error, length(old))
  weights <- t(solve(observed, joint[old, -old]))
  variance <- joint[-old, -old] - weights %*% joint[old, -old]
  if (is.null(beta)) {
    information <- crossprod(x, solve(observed, x))
    beta <- solve(information, crossprod(x, solve(observed, y)))
    leverage <- newx - weights %*% x
    variance <- variance + leverage %*% solve(information, t(leverage))
  }
  residuals <- y - x %*% beta
  constant <- c(determinant(2 * pi * observed)$modulus)
  list(
    mean = drop(newx %*% beta + weights %*% residuals), covariance = variance,
    loglik = -(colSums(residuals * solve(observed, residuals)) + constant) / 2
  )
}

ones <- function(count) matrix(1, count)

# The same covariance for both.
rough <- d_covariance("exponential", 2, 0.4, nugget = 0.1)
plain_rough <- function(d) 2 * exp(-d / 0.4) + 0.1 * (d == 0)

factorisations <- function(gp) .Call(C_gp_factorisations, gp@state)
