#' Distances between sites
#'
#' Distances come from differences of coordinates in double precision. They are symmetric, exactly 0
#' between equal rows, and as accurate far from the origin as near it. A missing coordinate gives a
#' missing distance.
#'
#' @param x,y Numeric matrices or data frames with a row for each site, or vectors for one
#'   dimension; in R or on the device. `NULL` stands for `x`. Columns are matched by name if the two
#'   have the same names, and otherwise by position.
#' @param longlat `FALSE` for Euclidean distances. `TRUE` if the columns are longitude and latitude
#'   in degrees, for great-circle distances in kilometres on a sphere of radius 6371.0088.
#' @return A device matrix with a row for each row of `x`, and a column for each row of `y`.
#' @examples
#' d_dist(rbind(a = c(0, 0), b = c(3, 4)))
#' d_dist(cbind(-0.13, 51.51), cbind(-74.01, 40.71), longlat = TRUE)
#' @export
d_dist <- function(x, y = NULL, longlat = FALSE) {
  given <- Find(is_device, list(x, y))
  exact <- zeros_beside(given, 0)
  x <- place_sites(x, exact, longlat, "x")
  y <- if (is.null(y)) x else matching_sites(place_sites(y, exact, longlat, "y"), x, c("y", "x"))
  distances <- .Call(C_gp_distances, x, y, longlat)
  if (!is.null(given) && type_of(given) == "float") {
    distances <- d_clone(distances, "float")
  }
  shaped(distances, distances@shape, list(rownames(x), rownames(y)))
}

# A device matrix of coordinates.
place_sites <- function(x, like, longlat, name) {
  x <- as_column(beside(x, like, name), name)
  if (check_flag(longlat) && (ncol(x) != 2 || any(abs(x[, 2]) > 90, na.rm = TRUE))) {
    abort(
      "argument", "With `longlat`, `{name}` must have two columns:",
      "longitude, and then latitude from -90 to 90."
    )
  }
  x
}

matching_sites <- function(x, model, names) {
  if (ncol(x) != ncol(model)) {
    abort(
      "argument", "`{names[1]}` must have the {ncol(model)} column{?s} of `{names[2]}`,",
      "not {ncol(x)}."
    )
  }
  order <- match(colnames(model), colnames(x))
  if (isTRUE(is.unsorted(order)) && !anyDuplicated(order)) x[, order, drop = FALSE] else x
}

place_distances <- function(x, like, name = "distances") {
  beside(if (inherits(x, "dist")) as.matrix(x) else x, like, name)
}
