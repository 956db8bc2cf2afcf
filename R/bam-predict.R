#' Predict from a fitted GAM
#'
#' Gives what [mgcv::predict.gam()] gives, on the current [back end][d_backend] and without forming
#' the model matrix. Covariates are never rounded, so each row's prediction depends on that row
#' alone.
#'
#' mgcv itself does the work for fewer than 2000 rows; for the types `"lpmatrix"` and `"iterms"`;
#' for the response of `ocat()` and `ziP()`; for `newdata` that is not a data frame with all the
#' covariates; and with any further argument. It also gets the rows that have a missing value, a new
#' level, or a spline's covariate outside the fitted range.
#'
#' @param object A fit from [d_bam()] or [d_gam()].
#' @param newdata A data frame or list of covariates. By default, the rows of the fit.
#' @param type A string: `"link"`, `"response"`, `"terms"`, `"iterms"` or `"lpmatrix"`.
#' @param se.fit `TRUE` to add standard errors.
#' @param terms,exclude Character vectors of the terms to use and to leave out, named as in
#'   `summary()`.
#' @param unconditional `TRUE` for standard errors that allow for uncertain smoothing parameters.
#' @param block.size,cluster,discrete,n.threads,gc.level Ignored: they only tune mgcv.
#' @param ... Other arguments of [mgcv::predict.gam()].
#' @return As from [mgcv::predict.gam()].
#' @examples
#' fit <- d_bam(arr_delay ~ origin + s(minute, bs = "cr"), data = nyc_flights[1:5000, ])
#' str(predict(fit, nyc_flights, se.fit = TRUE))
#' @importFrom stats predict
#' @export
# nolint start: object_name_linter.
predict.d_bam <- function(object, newdata, type = "link", se.fit = FALSE, terms = NULL,
                          exclude = NULL, ..., unconditional = FALSE, block.size, cluster, discrete,
                          n.threads, gc.level) {
  # nolint end
  by_mgcv <- function(...) {
    mgcv::predict.gam(
      object, ...,
      type = type, se.fit = se.fit, terms = terms, exclude = exclude, unconditional = unconditional
    )
  }
  newdata <- if (!missing(newdata)) newdata
  request <- list(
    type = type, terms = terms, exclude = exclude, se_fit = check_flag(se.fit),
    covariance = if (se.fit) object[[if (check_flag(unconditional)) "Vc" else "Vp"]]
  )
  parts <- if (...length() == 0) own_prediction(object, newdata, request, by_mgcv)
  if (is.null(parts)) {
    return(if (is.null(newdata)) by_mgcv(...) else by_mgcv(newdata, ...))
  }
  constant <- object$coefficients[names(object$coefficients) == "(Intercept)"]
  structure(if (se.fit) parts else parts$fit, constant = if (type == "terms") constant)
}

# A list of `fit` and any `se.fit`; or NULL, to leave all of the work to mgcv.
own_prediction <- function(object, newdata, request, by_mgcv) {
  frame <- if (is_routine(object, request)) {
    if (is.null(newdata)) object$model else prediction_frame(object, newdata)
  }
  model <- if (NROW(frame) >= fewest_predictions) recover_model(object)
  if (is.null(model)) {
    return(NULL)
  }
  if (is.null(newdata)) {
    parts <- lapply(predict_rows(object, model, frame, request), name_rows, frame)
    return(lapply(parts, stats::napredict, omit = object$na.action))
  }
  rest <- unreachable_rows(model, frame)
  if (nrow(frame) - length(rest) >= fewest_predictions) {
    others <- if (length(rest) > 0) by_mgcv(newdata[rest, , drop = FALSE])
    parts <- predict_rows(object, model, with_stand_ins(frame, rest), request)
    lapply(with_rows(parts, rest, if (request$se_fit) others else list(others)), name_rows, newdata)
  }
}

# Below this, rebuilding the terms takes longer than mgcv does.
fewest_predictions <- 2000

coefficient_labels <- function(object) {
  smooths <- lapply(object$smooth, function(x) rep(x$label, x$last.para - x$first.para + 1))
  c(c("(Intercept)", attr(object$pterms, "term.labels"))[object$assign + 1], unlist(smooths))
}

is_routine <- function(object, request) {
  types <- c("link", "terms", if (is.null(object$family$predict)) "response")
  is.character(request$type) && isTRUE(request$type %in% types) &&
    request$se_fit == !is.null(request$covariance) &&
    all(c(request$terms, request$exclude) %in% coefficient_labels(object))
}

# The model frame of `newdata`, coded as the fit's is; NULL if its variables are of other kinds.
prediction_frame <- function(object, newdata) {
  complete <- is.data.frame(newdata) && all(all.vars(object$pred.formula) %in% names(newdata))
  if (!complete || nrow(newdata) < fewest_predictions) {
    return(NULL)
  }
  frame <- stats::model.frame(stats::delete.response(object$terms), newdata, na.action = NULL)
  columns <- Map(coded_like, frame, object$model[names(frame)])
  if (!any(vapply(columns, is.null, TRUE))) replace(frame, names(frame), columns)
}

coded_like <- function(x, fitted) {
  if (!is.factor(fitted)) {
    alike <- identical(stats::.MFclass(x), stats::.MFclass(fitted))
    return(if (alike && typeof(x) %in% c("double", "integer", "logical")) x)
  }
  if (identical(levels(x), levels(fitted))) {
    return(x)
  }
  x <- as.factor(x)
  structure(match(levels(x), levels(fitted))[x], levels = levels(fitted), class = class(fitted))
}

# The fit's terms, from the fields that mgcv itself keeps; NULL if they cannot be had. The
# parametric terms that are `penalised` come after the others.
recover_model <- function(object, penalised = NULL) {
  frame <- object$model
  sample <- take_rows(frame, unique(as.integer(seq(1, nrow(frame), length.out = 500))))
  coded <- sample
  for (name in intersect(names(object$contrasts), names(Filter(is.factor, sample)))) {
    attr(coded[[name]], "contrasts") <- object$contrasts[[name]]
  }
  parametric <- parametric_part(
    object$pterms, coded, isTRUE(object$family$drop.intercept), penalised
  )
  if (!identical(parametric$contrasts, object$contrasts)) {
    return(NULL)
  }
  terms <- lapply(smooth_groups(object$smooth, frame), function(smooths) {
    if (!inherits(smooths[[1]], "random.effect")) {
      smooths <- lapply(smooths, function(x) replace(x, "X", list(mgcv::PredictMat(x, sample))))
    }
    smooth_term(smooths, sample, frame)
  })
  list(terms = c(parametric$terms, terms))
}

# The smooths of each term of the formula: one, or one for each level of a factor `by`.
smooth_groups <- function(smooths, frame) {
  stems <- vapply(smooths, function(x) paste(c(x$term, x$by), collapse = " "), "")
  levels <- vapply(smooths, function(x) {
    if (is.null(x$by.level)) 0L else match(x$by.level, levels(variable_getter(x, x$by)(frame)))
  }, 0L)
  continues <- stems == c("", stems)[seq_along(stems)] & levels > c(0, levels)[seq_along(stems)]
  unname(split(smooths, cumsum(!continues)))
}

unreachable_rows <- function(model, frame) {
  margins <- unlist(lapply(model$terms, `[[`, "margins"), recursive = FALSE)
  outside <- lapply(margins, function(margin) if (!is.null(margin$outside)) margin$outside(frame))
  irregular <- lapply(frame, function(x) {
    if (has_missing(x) || (is.double(x) && any(is.infinite(column_range(x))))) {
      (which(!is.finite(unclass(x))) - 1) %% nrow(frame) + 1
    }
  })
  sort(unique(unlist(c(outside, irregular), use.names = FALSE)))
}

# Puts a usable row in the place of each of `rows`.
with_stand_ins <- function(frame, rows) {
  if (length(rows) == 0) {
    return(frame)
  }
  usable <- setdiff(seq_len(length(rows) + 1), rows)[1]
  take_rows(frame, replace(seq_len(nrow(frame)), rows, usable))
}

with_rows <- function(parts, rows, others) {
  for (k in seq_along(parts)[length(rows) > 0]) {
    if (is.matrix(parts[[k]])) {
      parts[[k]][rows, ] <- others[[k]]
    } else {
      parts[[k]][rows] <- others[[k]]
    }
  }
  parts
}

name_rows <- function(x, frame) {
  if (is.matrix(x)) `rownames<-`(x, rownames(frame)) else array(x, length(x), list(rownames(frame)))
}

# A list of `fit`, and of `se.fit` if there is a covariance.
predict_rows <- function(object, model, frame, request) {
  labels <- coefficient_labels(object)
  chosen <- setdiff(intersect(labels, request$terms %||% labels), request$exclude)
  terms <- lapply(model$terms, function(term) {
    if (any(labels[vapply(term$blocks, `[[`, 0, "coefficient")] %in% chosen)) bind_term(term, frame)
  })
  evaluate <- function(wanted) {
    predict_part(terms, which(labels %in% wanted), nrow(frame), object, request$covariance)
  }
  if (request$type == "terms") {
    columns <- sapply(setdiff(chosen, "(Intercept)"), evaluate, simplify = FALSE)
    wanted <- c("fit", if (!is.null(request$covariance)) "se.fit")
    collect <- function(part) vapply(columns, `[[`, numeric(nrow(frame)), part)
    return(sapply(wanted, collect, simplify = FALSE))
  }
  parts <- evaluate(chosen)
  for (offset in attr(attr(frame, "terms"), "offset")) {
    parts$fit <- parts$fit + c(frame[[offset]])
  }
  if (request$type == "response") {
    parts$se.fit <- if (!is.null(parts$se.fit)) parts$se.fit * abs(object$family$mu.eta(parts$fit))
    parts$fit <- object$family$linkinv(parts$fit)
  }
  parts
}

# The prediction from the coefficients at these positions alone.
predict_part <- function(terms, positions, rows, object, covariance) {
  terms <- lapply(terms, function(term) {
    blocks <- Filter(function(block) block$coefficient %in% positions, term$blocks)
    list(margins = term$margins, blocks = lapply(blocks, function(block) {
      replace(block, "coefficient", match(block$coefficient, positions))
    }))
  })
  terms <- Filter(function(term) length(term$blocks) > 0, terms)
  if (length(positions) < length(object$coefficients)) {
    covariance <- covariance[positions, positions]
  }
  parts <- .Call(
    C_predict_design, list(rows = rows, coefficients = length(positions), terms = terms),
    object$coefficients[positions], covariance, is_small(rows, length(positions))
  )
  if (is.null(covariance)) parts["fit"] else parts
}
