# Errors that follow a first-order autoregression within series of consecutive rows.

check_rho <- function(rho) {
  if (abs(check_number(rho)) >= 1) {
    abort_expecting("rho", "between -1 and 1", rho)
  }
  as.double(rho)
}

# Each row's series. Unlike a flag on its first row, that survives when rows are dropped.
number_series <- function(starts) {
  if (!is.null(starts) && !is.logical(starts)) {
    abort_expecting("AR.start", "a logical vector", starts)
  }
  if (!is.null(starts)) replace(cumsum(starts %in% TRUE), is.na(starts), NA)
}

first_of_series <- function(series) c(TRUE, diff(series) != 0)

# A row of weight zero is not observed, so it ends its series.
series_starts <- function(marked, response) {
  starts <- replace(marked %||% logical(length(response$y)), 1, TRUE)
  absent <- which(response$weights == 0)
  replace(starts, pmin(c(absent, absent + 1), length(starts)), TRUE)
}

whiten <- function(x, rho, starts) {
  whitened <- (x - rho * c(0, x[-length(x)])) / sqrt(1 - rho^2)
  whitened[starts] <- x[starts]
  whitened
}

# Adds the `whitened` residuals, their sum of squares and the number of rows that are `followers`
# of another. A `lead` does not count.
with_serial_fields <- function(rows, starts, rho, lead = 0) {
  rows$followers <- if (rho == 0) 0 else as.double(sum(!starts[-1]))
  if (rho != 0) {
    rows$whitened <- replace(whiten(rows$residuals, rho, starts), seq_len(lead), 0)
    rows$squares <- sum(rows$whitened^2)
  }
  rows
}

# The log determinant of whitening `count` rows that have a predecessor.
whitening_log_det <- function(rho, count) -count * log1p(-rho^2) / 2
