# The parametric terms, in the structured form of R/bam-terms.R.

# Up to this many columns, a term with factors is cheaper as dense columns than by its cells.
widest_dense_term <- 16

# `penalised` holds the labels of the terms that have penalties.
parametric_part <- function(terms, sample, drop_intercept, penalised) {
  if (drop_intercept) {
    attr(terms, "intercept") <- 1L # so that factors are coded as if it were there
  }
  variables <- sample[match_variables(terms, sample)]
  categorical <- vapply(variables, function(x) is.factor(x) || is.logical(x), TRUE)
  codings <- term_codings(terms, categorical)
  for (term in names(codings)) {
    check_levels(variables[codings[[term]] > 0], term)
  }
  matrix <- stats::model.matrix(terms, sample)
  assign <- attr(matrix, "assign")
  contrasts <- attr(matrix, "contrasts")
  if (drop_intercept) {
    matrix <- matrix[, -1, drop = FALSE]
    assign <- assign[-1]
  }
  numbers <- unique(assign)
  parts <- lapply(numbers, function(number) {
    coding <- if (number > 0) codings[[number]] else integer(length(variables))
    parametric_term(variables[coding > 0], coding[coding > 0], which(assign == number))
  })

  # Penalised columns keep their meaning, so they are not orthogonalised.
  mixed <- vapply(parts, `[[`, TRUE, "dense") & !numbers %in% match(penalised, names(codings))
  columns <- which(assign %in% numbers[mixed])
  numeric <- any(vapply(codings, function(coding) any(coding[!categorical] > 0), TRUE))
  list(
    matrix = matrix, assign = assign, contrasts = contrasts,
    terms = c(parts[mixed], parts[!mixed]), dense_columns = columns,
    orthogonaliser = if (numeric && length(columns) > 0) {
      orthogonaliser(matrix[, columns, drop = FALSE], assign[1] == 0)
    },
    xlevels = stats::.getXlevels(terms, sample)
  )
}

# The terms of `paraPen`, in the model's order and with the fields of a smooth that describe
# penalties.
parametric_penalties <- function(given, labels, assign) {
  unknown <- setdiff(names(given) %||% character(length(given)), labels)
  if (length(unknown) > 0) {
    abort("argument", "`paraPen` names `{unknown[1]}`, which is not a parametric term.")
  }
  sapply(intersect(labels, names(given)), simplify = FALSE, function(label) {
    columns <- which(assign == match(label, labels))
    entry <- as.list(given[[label]])
    matrices <- unname(entry[!(names(entry) %||% "") %in% c("L", "rank", "sp")])
    ranks <- vapply(
      matrices, penalty_rank, 0L, length(columns), paste0("Each penalty in `paraPen$", label, "`")
    )
    links <- entry$L %||% diag(length(matrices))
    if (!is.matrix(links) || nrow(links) != length(matrices) || !all(is.finite(links))) {
      abort_expecting(
        paste0("paraPen$", label, "$L"), "a finite matrix with a row for each penalty", links
      )
    }
    list(
      label = label, first.para = columns[1], S = matrices, L = entry$L, sp = entry$sp,
      rank = ranks
    )
  })
}

penalty_rank <- function(penalty, size, subject) {
  valid <- is.numeric(penalty) && identical(dim(penalty), c(size, size)) &&
    all(is.finite(penalty)) && isSymmetric(unname(penalty))
  values <- if (valid) eigen(penalty, symmetric = TRUE, only.values = TRUE)$values
  noise <- 10 * size * .Machine$double.eps * values[1]
  if (!valid || values[1] <= 0 || values[size] < -noise) {
    abort(
      "argument", "{subject} must be a symmetric {size} x {size} matrix",
      "that is positive semidefinite and not zero."
    )
  }
  sum(values > noise)
}

# The columns of `frame` that hold the variables of `terms`.
match_variables <- function(terms, frame) {
  variables <- function(terms) vapply(as.list(attr(terms, "variables"))[-1], deparse1, "")
  match(variables(terms), variables(attr(frame, "terms")))
}

# For each term and variable: 0 if absent, 1 if coded by contrasts, 2 if by indicators. Without an
# intercept, model.matrix() codes the first factor that it meets by indicators.
term_codings <- function(terms, categorical) {
  pattern <- attr(terms, "factors")
  if (length(pattern) == 0) {
    return(list())
  }
  if (attr(terms, "intercept") == 0) {
    pattern[utils::head(which(pattern > 0 & categorical), 1)] <- 2L
  }
  sapply(colnames(pattern), function(term) pattern[, term], simplify = FALSE)
}

check_levels <- function(variables, term) {
  single <- names(Filter(function(x) is.factor(x) && nlevels(x) < 2, variables))
  if (length(single) > 0) {
    abort("argument", "The factor `{single[1]}` must have at least 2 levels among the rows in use.")
  }
  sizes <- vapply(variables, function(x) if (is.factor(x)) nlevels(x) else NCOL(x), 0L)
  check_columns(prod(sizes), paste0("`", term, "`"))
}

# In a model matrix the first variable varies fastest, so it is the last margin.
parametric_term <- function(variables, coding, columns) {
  tables <- rev(Map(variables, coding, f = function(x, code) {
    if (is.factor(x) || is.logical(x)) stats::contrasts(x, contrasts = code == 1)
  }))
  dense <- length(columns) <= widest_dense_term || all(vapply(tables, is.null, TRUE))
  margins <- Map(names(tables), tables, f = function(name, table) {
    if (is.null(table)) {
      return(dense_margin(function(frame) frame[[name]], NCOL(variables[[name]])))
    }
    codes <- function(frame) if (is.logical(frame[[name]])) frame[[name]] + 1L else frame[[name]]
    index_margin(codes, nrow(table), if (dense) table)
  })
  map <- if (!dense) {
    Reduce(kronecker, Map(function(table, margin) table %||% diag(margin$columns), tables, margins))
  }
  list(
    margins = unname(margins), blocks = list(map_block(1, columns[1], length(columns), map)),
    dense = dense
  )
}

# An upper triangular U for which x / U has orthogonal columns, so that cross-products of terms such
# as year, year^2 and year^3 keep their digits. A column that is aliased in the subsample is left
# as it is: other rows may set it apart, and if none does, the fit finds that.
orthogonaliser <- function(x, intercept) {
  centring <- diag(ncol(x))
  if (intercept) {
    centring[1, ] <- colMeans(x)
    x[, -1] <- x[, -1] - rep(centring[1, -1], each = nrow(x))
  }
  decomposition <- qr(x / sqrt(nrow(x)), tol = 1e-9)
  leading <- seq_len(decomposition$rank)
  kept <- decomposition$pivot[leading]
  result <- diag(ncol(x))
  result[kept, kept] <- qr.R(decomposition)[leading, leading] %*% centring[kept, kept]
  result
}
