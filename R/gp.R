#' The sites of a Gaussian process
#'
#' `d_gp()` puts the sites on the device, for many calls of [d_krige()], [d_gp_loglik()] and
#' [d_gp_simulate()]. It keeps their distances, the work space of those calls, the factors under the
#' last two covariances, and the conditional factor of the last draw. Distances among prediction
#' sites are computed at the first draw.
#'
#' The object is saved, sent and [freed][d_free] as [other device objects][d_array-class] are. Only
#' what was given is saved, and the slots are internal.
#'
#' @param coords,newcoords The observed sites and any prediction sites, as for [d_dist()].
#' @param distances In place of coordinates: a matrix or [dist()] object for the observed sites; or
#'   a list of that, the matrix from observed sites (rows) to prediction sites (columns), and, for
#'   draws, the distances among the prediction sites.
#' @param longlat `TRUE` for great-circle distances, as in [d_dist()].
#' @param type `"double"` or `"float"`: the precision of the distances and of all work on them.
#' @return An object of the S4 class `d_gp`.
#' @examples
#' d_gp(quakes[c("long", "lat")], cbind(long = 180, lat = -30:-20), longlat = TRUE)
#' d_gp(distances = eurodist)
#' @aliases d_gp-class show,d_gp-method
#' @exportClass d_gp
#' @export
d_gp <- function(coords, newcoords = NULL, distances = NULL, longlat = FALSE, type = "double") {
  match_choice(type, c("double", "float"))
  if (missing(coords)) {
    coords <- NULL
  }
  if (is.null(coords) == is.null(distances) || (is.null(coords) && !is.null(newcoords))) {
    abort("argument", "Give either coordinates or `distances`.")
  }
  given <- if (is.null(distances)) list(coords, newcoords) else blocks_of(distances)
  exact <- zeros_beside(Find(is_device, given), 0)
  parts <- if (is.null(distances)) {
    coordinate_parts(coords, newcoords, exact, longlat)
  } else {
    distance_parts(given, exact, type)
  }
  if (nrow(parts[[1]]) == 0) {
    abort("argument", "There must be at least one observed site.")
  }
  check_gp(methods::new(
    "d_gp",
    version = gp_version, parts = parts, longlat = check_flag(longlat), type = type,
    state = .Call(C_gp_pointer)
  ))
}

# The slots are a stored format, whose version is in `version`.
#   parts  device matrices: `coords` and `newcoords` in doubles; or the distances `observed`,
#          `cross` and perhaps `predicted`. The second has a row for each prediction site.
#   state  see src/gp/process.h. It is built from the parts at first use after loading.
setClass("d_gp", slots = c(
  version = "numeric", parts = "list", longlat = "logical", type = "character",
  state = "externalptr"
))

gp_version <- 1

is_gp <- function(x) !is.null(attr(x, "state")) && inherits(x, "d_gp")

coordinate_parts <- function(coords, newcoords, exact, longlat) {
  own <- function(x, name) {
    d_clone(check_all_finite(place_sites(x, exact, longlat, name), name), "double")
  }
  coords <- own(coords, "coords")
  newcoords <- own(newcoords %||% matrix(0, 0, ncol(coords)), "newcoords")
  list(coords = coords, newcoords = matching_sites(newcoords, coords, c("newcoords", "coords")))
}

blocks_of <- function(distances) {
  blocks <- if (is.list(distances) && !is.data.frame(distances)) distances else list(distances)
  if (!length(blocks) %in% 1:3) {
    abort("argument", "`distances` must have 1 to 3 matrices, not {length(blocks)}.")
  }
  blocks
}

distance_parts <- function(blocks, exact, type) {
  names <- if (length(blocks) == 1) "distances" else sprintf("distances[[%d]]", seq_along(blocks))
  blocks <- Map(blocks, names, f = function(x, name) {
    x <- check_all_finite(as_column(place_distances(x, exact, name), name), name)
    if (any(x < 0)) {
      abort("argument", "`{name}` must not be negative.")
    }
    x
  })
  count <- nrow(blocks[[1]])
  cross <- if (length(blocks) > 1) t(blocks[[2]]) else zeros_beside(exact, c(0, count))
  if (ncol(cross) != count) {
    abort("argument", "`{names[2]}` must have a row for each of the {count} observed sites.")
  }
  parts <- list(observed = check_among(blocks[[1]], count, names[1]), cross = cross)
  if (length(blocks) == 3) {
    parts$predicted <- check_among(blocks[[3]], nrow(cross), names[3])
  }
  lapply(parts, d_clone, type)
}

check_among <- function(x, count, name) {
  if (any(dim(x) != count)) {
    abort("argument", "`{name}` must be {count} x {count}, not {format_shape(x)}.")
  }
  slack <- if (type_of(x) == "float") 1e-5 else 1e-8
  if (count > 0 && (any(diag(x) != 0) || max(abs(x - t(x))) > slack * max(x))) {
    abort("argument", "`{name}` must be symmetric, with zeros on its diagonal.")
  }
  x
}

# `gp` if it can be used.
check_gp <- function(gp) {
  if (!is_gp(gp)) {
    abort_expecting("gp", "a result of `d_gp()`", gp)
  }
  if (is.null(.Call(C_gp_factorisations, gp@state))) {
    check_version(gp@version, gp_version, "gp", "process")
    .Call(C_gp_prepare, gp@state, gp@parts, gp@longlat, gp@type)
  }
  gp
}

free_gp <- function(gp) {
  .Call(C_gp_prepare, gp@state, NULL, NULL, NULL)
  lapply(gp@parts, d_free)
}

setMethod("show", "d_gp", function(object) invisible(print.d_gp(object)))

#' @export
print.d_gp <- function(x, ...) {
  counts <- vapply(x@parts[1:2], function(part) format_count(nrow(part)), "")
  title <- sprintf("d_gp %s observed and %s prediction sites", counts[1], counts[2])
  writeLines(heading(title, .Call(C_describe_array, x@parts[[1]]), paste0(x@type, ", ")))
  invisible(x)
}

#' @export
str.d_gp <- function(object, ...) invisible(print(object))

#' @method all.equal d_gp
#' @export
all.equal.d_gp <- function(target, current, ...) {
  given <- function(x) if (is_gp(x)) c(lapply(x@parts, d_getArray), longlat = x@longlat) else x
  all.equal(given(target), given(current), ...)
}
