# The penalties in the form of src/gam/penalty.h.

# Whitening would mix the indicators of rows that are not `independent`.
penalty_blocks <- function(penalties, independent) {
  blocks <- vector("list", length(penalties))
  for (i in seq_along(penalties)) {
    penalty <- penalties[[i]]
    # The levels of a `by` factor have the same penalties.
    if (!is.null(penalty$diagonals)) {
      form <- penalty["diagonals"]
    } else if (i == 1 || !identical(penalty$matrices, penalties[[i - 1]]$matrices)) {
      form <- penalty_form(penalty$matrices, penalty$ranks)
    }
    blocks[[i]] <- c(list(first = penalty$first, size = nrow(penalty$matrices[[1]])), form)
    blocks[[i]]$indicators <- penalty$indicators && independent
  }
  blocks
}

# A small matrix would not repay the trip to the back end. Where that lacks room, the engine is to
# judge whether the model fits, since it can say how much the whole needs.
symmetric_parts <- function(x) {
  parts <- if (nrow(x) >= 100) {
    tryCatch(eigen_on_backend(x), gpublas_error_memory = function(error) NULL)
  }
  parts %||% base::eigen(x, TRUE)
}

eigen_on_backend <- function(x) {
  local_backend_for(nrow(x))
  x <- d_setMatrix(x)
  on.exit(d_free(x), add = TRUE)
  lapply(eigen(x, TRUE), taken_back)
}

is_diagonal <- function(x) sum(x != 0) == sum(diag(x) != 0)

# Rotates a smooth's coefficients so that the null space of its penalties comes last and, if
# possible, every penalty is diagonal.
penalty_form <- function(matrices, ranks) {
  if (all(vapply(matrices, is_diagonal, TRUE))) {
    return(list(diagonals = lapply(matrices, diag)))
  }
  sizes <- vapply(matrices, norm, 0, "F")
  total <- symmetric_parts(Reduce(`+`, Map(`/`, matrices, sizes)))
  if (length(matrices) == 1) {
    penalised <- seq_along(total$values) <= ranks & total$values > 0
    return(list(rotation = total$vectors, diagonals = list(sizes * total$values * penalised)))
  }
  range <- total$values > total$values[1] * .Machine$double.eps^0.8
  diagonalise_jointly(matrices, ranks, sizes, total, range) %||%
    list(rotation = total$vectors, roots = Map(matrices, ranks, f = function(penalty, rank) {
      penalty_root(penalty, rank) %*% total$vectors[, range, drop = FALSE]
    }))
}

# Where their sum is the identity, two penalties always commute, and so do those of a tensor
# product. The eigenvectors of a generic combination then diagonalise them all. NULL where that
# fails.
diagonalise_jointly <- function(matrices, ranks, sizes, total, range) {
  whitening <- t(t(total$vectors[, range, drop = FALSE]) / sqrt(total$values[range]))
  combination <- Reduce(`+`, Map(`*`, matrices, log(seq_along(matrices) * pi) / sizes))
  basis <- whitening %*% symmetric_parts(crossprod(whitening, combination %*% whitening))$vectors
  diagonals <- Map(matrices, ranks, sizes, f = function(penalty, rank, size) {
    rotated <- crossprod(basis, penalty %*% basis)
    diagonal <- diag(rotated)
    # mgcv's rank is only a bound once a constraint has dropped a column.
    kept <- base::rank(-diagonal, ties.method = "first") <= rank & diagonal > 1e-13 * size
    diag(rotated)[kept] <- 0
    if (max(abs(rotated)) < 1e-6 * min(diagonal[kept])) c(diagonal * kept, numeric(sum(!range)))
  })
  if (!any(vapply(diagonals, is.null, TRUE))) {
    list(rotation = cbind(basis, total$vectors[, !range, drop = FALSE]), diagonals = diagonals)
  }
}

# A matrix R of full row rank with R'R = penalty.
penalty_root <- function(penalty, rank) {
  parts <- eigen(penalty, symmetric = TRUE)
  kept <- seq_along(parts$values) <= rank & parts$values > 1e-14 * parts$values[1]
  sqrt(parts$values[kept]) * t(parts$vectors[, kept, drop = FALSE])
}
