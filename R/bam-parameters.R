# Smoothing parameters: which penalties they multiply, and where their search starts.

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

active_parameters <- function(model) {
  all <- model$parameters
  list(
    links = all$links[all$active, , drop = FALSE], offsets = all$offsets[all$active],
    floors = all$floors[all$active]
  )
}

# A function from the diagonal of X'WX to the free parameters at which bam starts its search. The
# criterion can have several minima, and the same start finds the same one.
starting_rule <- function(penalties, active, given) {
  links <- active$links
  if (!is.null(given)) {
    given <- check_numbers(given, ncol(links), "in.out$sp")
    check_bounds(given, "in.out$sp", .Machine$double.xmin, Inf)
    return(function(diagonal) log(given))
  }
  function(diagonal) {
    if (ncol(links) > 0) {
      qr.solve(links, log(balanced_sp(penalties, diagonal)) - active$offsets)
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
