# Smoothing parameters, and the penalties in the form of src/gam/penalty.h.

# Adds a model's `parameters` and `penalties`, and tells each smooth which parameters are its own.
with_parameters <- function(model, sp, least_sp) {
  penalised <- c(model$parametric$penalised, model$smooths)
  model$parameters <- with_floors(smoothing_parameters(penalised, sp), least_sp)
  penalised <- Map(penalised, model$parameters$by_term, f = function(term, own) {
    replace(term, names(own), own)
  })
  model$penalties <- active_penalties(penalised, model$parameters$active)
  model$smooths <- lapply(utils::tail(penalised, length(model$smooths)), `[<-`, "diagonals", NULL)
  model
}

# The log of the penalties' multipliers is `links %*% free + offsets`. A penalty whose multiplier is
# fixed at zero is not `active`. A term with an `id` uses the parameters of the first with that id.
smoothing_parameters <- function(terms, sp) {
  links <- lapply(terms, function(term) term$L %||% diag(length(term$S)))
  counts <- vapply(links, nrow, 0L)
  ids <- vapply(terms, function(term) as.character(term[["id"]] %||% NA), "")
  leader <- ifelse(is.na(ids), seq_along(terms), match(ids, ids))
  own <- vapply(links, ncol, 0L) * (leader == seq_along(terms))
  owner <- rep(seq_along(terms), own)
  labels <- lapply(terms, penalty_names)
  values <- check_numbers(sp %||% rep(-1, sum(own)), sum(own), "sp")
  names(values) <- unlist(Map(utils::head, labels, own))

  all_links <- matrix(0, sum(counts), sum(own))
  by_term <- vector("list", length(terms))
  for (i in which(counts > 0)) {
    columns <- which(owner == leader[i])
    if (length(columns) < ncol(links[[i]])) {
      abort("argument", "`{terms[[i]]$label}` has more penalties than the first with its `id`.")
    }
    if (own[i] > 0 && !is.null(terms[[i]][["sp"]])) {
      values[columns] <- check_numbers(terms[[i]]$sp, own[i], paste0(terms[[i]]$label, "$sp"))
    }
    lines <- sum(counts[seq_len(i - 1)]) + seq_len(counts[i])
    all_links[lines, columns[seq_len(ncol(links[[i]]))]] <- links[[i]]
    by_term[[i]] <- list(sp = values[columns], first.sp = lines[1], last.sp = max(lines))
  }
  fixed <- values > 0
  list(
    links = all_links[, values < 0, drop = FALSE],
    offsets = drop(all_links[, fixed, drop = FALSE] %*% log(values[fixed])),
    active = rowSums(all_links[, values == 0, drop = FALSE] != 0) == 0,
    free_names = names(values)[values < 0], names = unlist(labels), by_term = by_term
  )
}

# `floors` are added to the multipliers, so they make active a penalty that is fixed at zero.
with_floors <- function(parameters, floors) {
  count <- length(parameters$active)
  parameters$floors <- check_numbers(floors %||% numeric(count), count, "min.sp")
  check_bounds(if (count > 0) parameters$floors, "min.sp", 0, Inf)
  revived <- !parameters$active & parameters$floors > 0
  parameters$links[revived, ] <- 0
  parameters$offsets[revived] <- log(.Machine$double.xmin)
  parameters$active[revived] <- TRUE
  parameters
}

penalty_names <- function(smooth) {
  count <- length(smooth$S)
  if (count < 2) rep(smooth$label, count) else paste0(smooth$label, names(smooth$S) %||% 1:count)
}

# For each smooth with an active penalty: its `first` coefficient, those `matrices` and their
# `ranks`; their `diagonals` if they are known to be diagonal; and whether the columns are
# `indicators`.
active_penalties <- function(smooths, active) {
  penalties <- lapply(Filter(function(smooth) length(smooth$S) > 0, smooths), function(smooth) {
    used <- which(active[smooth$first.sp:smooth$last.sp])
    list(
      first = smooth$first.para, matrices = unname(smooth$S[used]), ranks = smooth$rank[used],
      diagonals = smooth$diagonals[used],
      indicators = inherits(smooth, "random.effect") && !is.null(smooth$diagonals)
    )
  })
  Filter(function(penalty) length(penalty$matrices) > 0, penalties)
}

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

# A small matrix would not repay the trip to the back end.
symmetric_parts <- function(x) {
  if (nrow(x) < 100) {
    return(base::eigen(x, TRUE))
  }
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

# A function from the diagonal of X'WX to the free parameters at which bam starts its search. The
# criterion can have several minima, and the same start finds the same one.
starting_rule <- function(penalties, links, offsets, given) {
  if (!is.null(given)) {
    given <- check_numbers(given, ncol(links), "in.out$sp")
    check_bounds(given, "in.out$sp", .Machine$double.xmin, Inf)
    return(function(diagonal) log(given))
  }
  function(diagonal) {
    if (ncol(links) > 0) {
      qr.solve(links, log(balanced_sp(penalties, diagonal)) - offsets)
    } else {
      numeric()
    }
  }
}

# Each penalty gets the mean size of the data's diagonal where it acts. All are then multiplied by
# the greatest power of 10 that leaves the data 40% of the penalised diagonal, on average.
balanced_sp <- function(penalties, data) {
  data <- pmax(data, 1e-100)
  sp <- numeric()
  total <- numeric(length(data))
  for (penalty in penalties) {
    for (sizes in lapply(penalty$matrices, diag)) {
      acts <- which(sizes > max(sizes) * .Machine$double.eps^0.8)
      own <- penalty$first - 1 + acts
      sp <- c(sp, mean(data[own]) / mean(sizes[acts]))
      total[own] <- total[own] + sp[length(sp)] * sizes[acts]
    }
  }
  ratios <- (total / data)[total > 0]
  sp * Find(function(factor) mean(1 / (1 + factor * ratios)) >= 0.4, 10^(20:-20), nomatch = 1)
}
