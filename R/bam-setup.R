# Builds a model's bases and penalties on a subsample, and numbers its coefficients.

# Sums over rows fill a square matrix of this side, which takes 8 GiB.
most_columns <- 32768

check_columns <- function(columns, subject) {
  if (columns > most_columns) {
    abort(
      "unsupported", "{subject} needs {format_count(columns)} columns,",
      "and the limit is {format_count(most_columns)}."
    )
  }
}

set_up_model <- function(rows, settings) {
  sample <- rows[["sample"]] %||% subsample(rows, sample_size(rows, settings))
  parametric <- parametric_part(
    rows$pterms, sample, settings$drop_intercept, names(settings$para_pen)
  )
  parametric$penalised <- unname(
    parametric_penalties(settings$para_pen, attr(rows$pterms, "term.labels"), parametric$assign)
  )
  groups <- construct_all(rows, sample, settings)
  smooths <- constrain_nested(unlist(groups, recursive = FALSE), parametric$matrix)

  widths <- vapply(smooths, function(smooth) ncol(smooth$X), 0L)
  count <- ncol(parametric$matrix) + sum(widths)
  if (count == 0) {
    abort("argument", "`formula` has no terms.")
  }
  # Like bam, use all rows where there are too few in the subsample and not many more in the data.
  n <- nrow(rows$frame)
  if (count >= settings$chunk_size && nrow(sample) < n && n <= 4 * count) {
    settings$chunk_size <- n
    return(set_up_model(rows, settings))
  }

  smooths <- Map(smooths, count - rev(cumsum(rev(widths))), f = function(smooth, before) {
    smooth$first.para <- before + 1
    smooth$last.para <- before + ncol(smooth$X)
    smooth
  })
  groups <- unname(split(smooths, rep(seq_along(groups), lengths(groups))))
  terms <- c(parametric$terms, lapply(groups, smooth_term, sample, rows$frame))
  check_columns(sum(vapply(terms, term_columns, 0)), "The model")
  list(
    parametric = parametric, terms = terms, count = count, grid = settings$grid, sample = sample,
    smooths = lapply(
      smooths, function(smooth) without_own_bases(replace(smooth, c("X", "Xp"), NULL))
    ),
    names = c(colnames(parametric$matrix), unlist(lapply(smooths, coefficient_names))),
    means = c(colMeans(parametric$matrix), unlist(lapply(smooths, function(smooth) {
      Matrix::colMeans(smooth$X)
    })))
  )
}

# gam()'s bases do not depend on the subsample. Only the search for what nested smooths share needs
# it to be large.
sample_size <- function(rows, settings) {
  covariates <- unlist(lapply(rows$split$smooth.spec, `[[`, "term"))
  few <- settings$estimator == "gam" && nrow(rows$frame) > settings$chunk_size &&
    !anyDuplicated(covariates)
  if (few) 2000 else settings$chunk_size
}

# The smooths of each term of the formula.
construct_all <- function(rows, sample, settings) {
  specs <- rows$split$smooth.spec
  partial <- nrow(sample) < (rows$shards$count %||% nrow(rows$frame))
  if (partial && settings$estimator == "gam") {
    return(
      lapply(link_bases(specs, rows$frame), construct_on_all_rows, sample, rows$frame, settings)
    )
  }
  specs <- link_bases(specs, sample)
  if (partial && d_memory_limit() >= own_bases_bytes) {
    specs <- lapply(specs, with_own_bases, is_small(nrow(rows$frame), 0))
  }
  lapply(specs, construct_smooths, sample, settings)
}

# One smooth, or one for each level of a factor `by`, with its matrix `X` on the subsample.
construct_smooths <- function(spec, sample, settings) {
  variables <- smooth_variables(spec, sample)
  check_columns(least_columns(spec, variables), paste0("`", spec$label, "`"))
  factors <- replicating_factors(spec, variables)
  if (length(factors) > 0) {
    sample <- list2DF(at_first_level(variables, factors))
  }
  pooled <- spec$pooled
  spec$pooled <- NULL
  smooths <- blaming(paste0("`", spec$label, "` cannot be built"), mgcv::smoothCon(
    spec, pooled %||% sample, settings$knots,
    n = nrow(sample), dataX = if (!is.null(pooled)) sample,
    absorb.cons = TRUE, scale.penalty = settings$control$scalePenalty,
    null.space.penalty = settings$select, modCon = 2,
    sparse.cons = if (settings$estimator == "bam") -1 else 0
  ))
  if (!is.null(attr(smooths[[1]]$X, "offset")) || !is.null(smooths[[1]]$updateS)) {
    abort(
      "unsupported", "`{spec$label}` has its own offset or penalty rule, which is not supported."
    )
  }
  if (length(factors) > 0) lapply(smooths, widen, variables[factors]) else smooths
}

# A bound that is known before mgcv spends time and memory on a smooth.
least_columns <- function(spec, variables) {
  numeric_bases <- Filter(x = spec$margin %||% list(spec), function(basis) {
    !inherits(basis, "re.smooth.spec") && !all(vapply(variables[basis$term], is.factor, TRUE))
  })
  sizes <- vapply(numeric_bases, function(basis) max(basis$bs.dim[1], 3), 0)
  prod(sizes, vapply(Filter(is.factor, variables), nlevels, 0L))
}

has_matrix <- function(variables) any(vapply(variables, is.matrix, TRUE))

# A smooth's covariates and `by` variable, under the names that it knows them by.
smooth_variables <- function(smooth, frame, names = c(smooth$term, setdiff(smooth$by, "NA"))) {
  sapply(names, simplify = FALSE, function(name) {
    mgcv::get.var(name, frame, vecMat = FALSE) %||% abort(
      "argument", "`{name}` in `{smooth$label}` must be numeric or a factor.",
      "Choose with `as.numeric()` or `factor()`."
    )
  })
}

# Removes what a smooth shares with smooths of fewer of the same covariates.
constrain_nested <- function(smooths, parametric_matrix) {
  involved <- vapply(smooths, `[[`, TRUE, "side.constrain")
  if (any(involved)) {
    # gam.side() of mgcv 1.9-4 fails on the placeholder that an absorbed constraint leaves in `C`.
    bare <- lapply(smooths[involved], `[<-`, c("C", "Cp"), NULL)
    smooths[involved] <- mgcv::gam.side(bare, parametric_matrix)
  }
  smooths
}

coefficients_of <- function(smooth) smooth$first.para:smooth$last.para

coefficient_names <- function(smooth) paste0(smooth$label, ".", seq_len(ncol(smooth$X)))
