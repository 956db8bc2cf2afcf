# A model that is set up but not yet fitted. Users may replace its `y`, `w` and `offset`.

new_prefit <- function(rows, family, settings, call) {
  given <- frame_response(rows$frame)
  structure(
    list(
      y = given$y, w = given$weights, offset = given$offset, family = family, scale = 0,
      rows = rows, model = set_up_model(rows, settings), call = call, estimator = settings$estimator
    ),
    class = "d_bam_prefit"
  )
}

check_prefit <- function(prefit, estimator) {
  if (!inherits(prefit, "d_bam_prefit") || prefit$estimator != estimator) {
    abort_expecting("G", paste0("the result of `d_", estimator, "(fit = FALSE)`"), prefit)
  }
  optional <- Filter(Negate(is.null), prefit[c("w", "offset")])
  for (name in c("y", names(optional))) {
    check_row_values(prefit[[name]], nrow(prefit$rows$frame), paste0("G$", name))
  }
  prefit$rows$frame[[1]] <- prefit$y
  prefit
}

check_row_values <- function(x, rows, name) {
  if (!is.atomic(x) || NROW(x) != rows || anyNA(x) || any(is.infinite(x))) {
    abort_expecting(name, paste(rows, "finite values"), x)
  }
}

#' @export
print.d_bam_prefit <- function(x, ...) {
  cat(
    sprintf(
      "A model of %d coefficients on %d rows, for d_%s(G = )\n", x$model$count, nrow(x$rows$frame),
      x$estimator
    )
  )
  invisible(x)
}
