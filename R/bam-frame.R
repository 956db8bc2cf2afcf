# The rows of a model: its frame, free of missing values, and summaries of its variables. The
# user's columns are not copied unless rows or levels must go.

# `per_row` is a named list of expressions that are found like the variables. `terms` may say how
# the variables were evaluated on other rows.
model_rows <- function(formula, data, per_row, na_action, drop_levels, terms = NULL) {
  split <- split_formula(formula)
  if (is.matrix(data)) {
    data <- as.data.frame(data)
  }
  frame <- complete_frame(terms %||% split$fake.formula, data, per_row, na_action)
  check_enough_rows(nrow(frame))
  if (!is.null(frame[["(AR.start)"]])) {
    frame[["(AR.start)"]] <- first_of_series(frame[["(AR.start)"]])
    classes <- replace(attr(attr(frame, "terms"), "dataClasses"), "(AR.start)", "logical")
    attr(frame, "terms") <- structure(attr(frame, "terms"), dataClasses = classes)
  }
  frame <- tidy_factors(frame, split$smooth.spec, drop_levels)
  list(
    formula = formula, split = split, frame = frame, extremes = finite_extremes(frame),
    pterms = parametric_terms(split$pf, frame),
    summaries = summarise_variables(split, data, frame)
  )
}

# Its "(AR.start)" holds the number of each row's series.
complete_frame <- function(formula, data, per_row, na_action) {
  if (!is.null(per_row$AR.start)) {
    per_row$AR.start <- as.call(list(number_series, per_row$AR.start))
  }
  frame_call <- as.call(
    c(quote(stats::model.frame), formula, quote(data), per_row, list(na.action = NULL))
  )
  frame <- blaming("The model's variables cannot be gathered", eval(frame_call))
  drop_missing_rows(frame, check_na_action(na_action))
}

check_na_action <- function(na_action) {
  blaming("`na.action` is not valid", match.fun(na_action %||% stats::na.pass))
}

check_enough_rows <- function(count) {
  if (count < 2) {
    abort("argument", "A model needs at least 2 complete rows, and the data have {count}.")
  }
}

take_values <- function(x, rows) if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]

take_rows <- function(frame, rows) {
  row_names <- if (.row_names_info(frame) < 0) rows else attr(frame, "row.names")[rows]
  structure(
    lapply(frame, take_values, rows),
    row.names = if (is.unsorted(rows, strictly = TRUE)) seq_along(rows) else row_names,
    terms = attr(frame, "terms"), class = "data.frame"
  )
}

has_missing <- function(x) {
  numbers <- typeof(x) %in% c("double", "integer", "logical") && !inherits(x, "integer64")
  if (numbers) .Call(C_column_extremes, x)[["missing"]] > 0 else anyNA(x)
}

drop_missing_rows <- function(frame, na_action) {
  incomplete <- vapply(frame, has_missing, TRUE)
  if (!any(incomplete)) {
    return(frame)
  }
  kind <- c("omit", "exclude")[c(
    identical(na_action, stats::na.omit), identical(na_action, stats::na.exclude)
  )]
  if (length(kind) == 0) {
    return(apply_na_action(frame, na_action, names(frame)[incomplete]))
  }
  complete <- stats::complete.cases(frame[incomplete])
  omitted <- which(!complete)
  names(omitted) <- attr(frame, "row.names")[omitted]
  structure(take_rows(frame, which(complete)), na.action = structure(omitted, class = kind))
}

apply_na_action <- function(frame, na_action, incomplete) {
  subject <- paste0("`na.action` failed on the missing values of `", incomplete[1], "`")
  handled <- blaming(subject, na_action(frame))
  left <- names(handled)[vapply(handled, has_missing, TRUE)]
  if (length(left) > 0) {
    abort("argument", "`{left[1]}` has missing values that `na.action` did not remove.")
  }
  structure(handled, terms = attr(frame, "terms"))
}

# Characters become factors, and so do logicals that a smooth takes as covariates.
tidy_factors <- function(frame, smooths, drop_levels) {
  covariates <- gsub("^`|`$", "", unlist(lapply(smooths, `[[`, "term")))
  terms <- attr(frame, "terms")
  for (name in names(frame)) {
    x <- frame[[name]]
    if (is.character(x) || (is.logical(x) && name %in% covariates)) {
      frame[[name]] <- factor(x)
      attr(terms, "dataClasses")[[name]] <- "factor" # nolint: object_name_linter.
    } else if (is.factor(x) && drop_levels) {
      frame[[name]] <- without_unused_levels(x, name)
    }
  }
  attr(frame, "terms") <- terms
  frame
}

without_unused_levels <- function(x, name) {
  used <- tabulate(x, nlevels(x)) > 0
  if (all(used)) {
    return(x)
  }
  if (!is.null(attr(x, "contrasts"))) {
    warn("The contrasts of `{name}` are dropped, because some of its levels have no rows.")
  }
  structure(cumsum(used)[x], levels = levels(x)[used], class = class(x))
}

# For each numeric column, the first rows that hold its least and its greatest value.
finite_extremes <- function(frame) {
  Map(frame, names(frame), f = function(x, name) {
    if (is.factor(x) || is.logical(x)) {
      return(NULL)
    }
    label <- sub("^\\((weights|offset)\\)$", "\\1", name)
    if (!typeof(x) %in% c("double", "integer") || inherits(x, "integer64")) {
      abort_expecting(label, "numeric, logical, character or a factor", x)
    }
    positions <- .Call(C_column_extremes, x)[1:2]
    infinite <- Filter(is.infinite, .subset(x, positions))
    if (length(infinite) > 0) {
      abort("argument", "`{label}` must be finite, but it holds {infinite[1]}.")
    }
    if (is.matrix(x)) {
      positions <- vapply(x[positions], function(value) min(row(x)[x == value]), 0)
    }
    if (is.numeric(x)) unname(positions)
  })
}

# as.double() would copy a double column that has attributes.
as_doubles <- function(x) if (is.double(x)) x else as.double(x)

column_range <- function(x) as.double(.subset(x, .Call(C_column_extremes, x)[1:2]))

# The terms of the parametric part, with what the whole frame has learnt about their variables.
parametric_terms <- function(formula, frame) {
  terms <- stats::terms(formula)
  all_terms <- attr(frame, "terms")
  positions <- match_variables(terms, frame)
  classes <- attr(all_terms, "dataClasses")
  extras <- which(names(classes) %in% c("(weights)", "(offset)", "(AR.start)"))
  structure(
    terms,
    predvars = attr(all_terms, "predvars")[c(1, positions + 1)],
    dataClasses = classes[c(positions, extras)]
  )
}
