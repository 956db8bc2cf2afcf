# gam() takes a smooth's knots, constraint and penalty scale from all rows. For the common bases,
# mgcv builds the smooth on a subsample, with those three supplied from the back end.

construct_on_all_rows <- function(spec, sample, frame, settings) {
  variables <- smooth_variables(spec, frame)
  if (is_free_of_rows(spec, variables)) {
    return(construct_smooths(spec, sample, settings))
  }
  alone <- is.null(spec$pooled) && !has_matrix(variables)
  if (!alone || !is_scalable(spec, frame, settings$knots)) {
    return(lapply(construct_smooths(spec, frame, settings), function(smooth) {
      replace(smooth, "X", list(smooth$X[attr(sample, "rows"), , drop = FALSE]))
    }))
  }
  lapply(construct_smooths(with_all_rows(spec, frame), sample, settings), function(smooth) {
    own <- seq_len(
      if (settings$control$scalePenalty && is.null(smooth$no.rescale)) smooth$stretch$count else 0
    )
    smooth$S[own] <- lapply(smooth$S[own], `*`, smooth$stretch$factor)
    smooth$S.scale[own] <- smooth$S.scale[own] / smooth$stretch$factor
    smooth
  })
}

# The subsample has every level, and each variable's extremes.
is_free_of_rows <- function(spec, variables) {
  inherits(spec, "re.smooth.spec") && sum(!vapply(variables[spec$term], is.factor, TRUE)) < 2
}

is_scalable <- function(spec, frame, knots) {
  if (inherits(spec, "tensor.smooth.spec")) {
    return(all(vapply(spec$margin, is_scalable, TRUE, frame, knots)))
  }
  covariates <- smooth_variables(spec, frame, spec$term)
  kind <- sub(".smooth.spec", "", class(spec)[1], fixed = TRUE)
  if (!is.null(spec$xt) || !all(vapply(covariates, is.numeric, TRUE))) {
    FALSE
  } else if (kind %in% c("tp", "ts")) {
    # Knots on a grid can give equal eigenvalues, which our constructor does not separate.
    least <- if (spec$dim == 1) max(spec$bs.dim, 10) else default_knots
    is_plain_thin_plate(spec, covariates, knots[intersect(names(knots), spec$term)]) &&
      has_more_than(covariates, least) && d_memory_limit() >= own_bases_bytes
  } else {
    kind %in% c("cr", "cs", "cc", "ps", "cp", "bs")
  }
}

with_all_rows <- function(spec, frame, is_margin = FALSE) {
  if (!is.null(spec$margin)) {
    spec$margin <- lapply(spec$margin, with_all_rows, frame, TRUE)
  }
  structure(spec, frame = frame, is_margin = is_margin, class = c("gpublas_all", class(spec)))
}

#' @exportS3Method mgcv::smooth.construct
smooth.construct.gpublas_all <- function(object, data, knots) { # nolint: object_name_linter.
  frame <- attr(object, "frame")
  spec <- structure(object, frame = NULL, is_margin = NULL, class = class(object)[-1])
  covariates <- smooth_variables(spec, frame, spec$term)
  on_cpu <- is_small(nrow(frame), 0)
  is_plate <- inherits(spec, c("tp.smooth.spec", "ts.smooth.spec"))
  smooth <- if (is_plate) {
    own_thin_plate(with_knots(with_own_bases(spec, on_cpu), covariates), data)
  } else {
    construct_on_sample(spec, data, covariates, knots)
  }
  totals <- basis_totals(smooth, frame, on_cpu)
  if (is_plate) {
    sizes <- sqrt(totals$squares / nrow(frame))
    smooth <- with_column_sizes(smooth, sizes)
    # A tensor product scales its margins' penalties itself, so their norm does not matter.
    totals$sums <- totals$sums / sizes
    if (!attr(object, "is_margin")) totals <- basis_totals(smooth, frame, on_cpu)
  }
  smooth$C <- smooth[["C"]] %||% matrix(totals$sums / nrow(frame), 1)
  smooth$stretch <- list(
    factor = (totals$norm / norm(smooth$X, "I"))^2,
    count = if (isTRUE(spec$fixed)) 0 else length(smooth[["S"]])
  )
  smooth
}

# mgcv counts the distinct values that it is given, and the subsample may lack the rare ones.
construct_on_sample <- function(spec, data, covariates, knots) {
  knots <- knots_from_all(spec, covariates, knots)
  sampled <- data[[spec$term[1]]]
  enough <- 4 * max(spec$bs.dim, 10)
  if (!is.null(spec$margin) || length(unique(sampled)) >= enough) {
    return(mgcv::smooth.construct(spec, data, knots))
  }
  values <- distinct_in_order(covariates[[1]])
  added <- values[seq(1, length(values), length.out = min(enough, length(values)))]
  smooth <- mgcv::smooth.construct(spec, stats::setNames(list(c(sampled, added)), spec$term), knots)
  smooth$X <- smooth$X[seq_along(sampled), , drop = FALSE]
  smooth
}

# Other bases depend only on the range.
knots_from_all <- function(spec, covariates, knots) {
  cyclic <- inherits(spec, "cc.smooth.spec")
  given <- knots[[spec$term[1]]]
  wanted <- if (cyclic) {
    length(given) %in% c(0, 2)
  } else {
    is.null(given) && inherits(spec, c("cr.smooth.spec", "cs.smooth.spec"))
  }
  if (!wanted) {
    return(knots)
  }
  count <- if (spec$bs.dim < 0) 10 else max(spec$bs.dim, 3 + cyclic)
  x <- c(given, covariates[[1]])
  placed <- if (cyclic) {
    mgcv::place.knots(x, count)
  } else {
    stats::quantile(distinct_in_order(x), seq(0, 1, length.out = count))
  }
  stats::setNames(list(placed), spec$term)
}

# See src/gam/basis_totals.h. `smooth` has no constraint yet.
basis_totals <- function(smooth, frame, on_cpu) {
  bases <- smooth$margin %||% list(smooth)
  margins <- Map(bases, seq_along(bases), f = function(basis, k) {
    evaluate <- function(variables) {
      x <- if (isTRUE(smooth$mc[k])) {
        predict_matrix(basis)(variables)
      } else {
        mgcv::Predict.matrix(basis, variables)
      }
      if (k <= length(smooth$XP) && !is.null(smooth$XP[[k]])) x %*% smooth$XP[[k]] else x
    }
    tabulated_margin(
      variables_getter(smooth, basis$term), evaluate, ncol(basis$X), basis$term,
      basis_shape(basis, smooth, frame)
    )
  })
  term <- bind_term(list(margins = margins, blocks = list()), frame)
  .Call(C_basis_totals, list(rows = nrow(frame), coefficients = 0, terms = list(term)), on_cpu)
}
