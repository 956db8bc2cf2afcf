# Thin plate regression splines (Wood, 2003), built and evaluated by the C++ core. The objects are
# those of mgcv's "tp" and "ts" bases, up to the signs of their columns.

default_knots <- 2000

# Room for two matrices of knots by knots, and some to spare.
own_bases_bytes <- 32 * default_knots^2

# Marks the thin plate bases of a smooth's specification as ours to build.
with_own_bases <- function(spec, on_cpu) {
  if (inherits(spec, c("tp.smooth.spec", "ts.smooth.spec"))) {
    return(structure(spec, on_cpu = on_cpu, class = c("gpublas_tp", class(spec))))
  }
  if (!is.null(spec$margin)) {
    spec$margin <- lapply(spec$margin, with_own_bases, on_cpu)
  }
  spec
}

# A finished smooth must work without gpublas.
without_own_bases <- function(smooth) {
  if (!is.null(smooth$margin)) {
    smooth$margin <- lapply(smooth$margin, without_own_bases)
  }
  smooth$stretch <- NULL
  structure(smooth, on_cpu = NULL, class = setdiff(class(smooth), "gpublas_tp"))
}

is_thin_plate <- function(basis) inherits(basis, c("tprs.smooth", "ts.smooth"))

# The order of the derivatives in the penalty.
penalty_order <- function(basis) {
  given <- basis$p.order[1]
  if (isTRUE(2 * given > basis$dim)) given else (basis$dim + 1) %/% 2 + 1
}

# The factor of the radial function in Wood (2003), equation 2.
radial_constant <- function(m, d) {
  shape <- if (d %% 2 == 0) 2 * (-1)^(m + 1 + d / 2) / factorial(m - d / 2) else gamma(d / 2 - m)
  shape / (4^m * pi^(d / 2) * factorial(m - 1))
}

# A basis as src/gam/thin_plate.h describes it, for these combinations of its functions.
thin_plate <- function(basis, combinations = basis$UZ) {
  m <- penalty_order(basis)
  exponents <- as.matrix(expand.grid(rep(list(seq_len(m) - 1), basis$dim)))
  if (!is.null(combinations)) {
    radial <- seq_len(nrow(basis$Xu))
    combinations[radial, ] <- radial_constant(m, basis$dim) * combinations[radial, ]
  }
  list(
    shift = c(basis$shift), knots = t(basis$Xu), power = 2 * m - basis$dim,
    exponents = t(exponents[rowSums(exponents) < m, , drop = FALSE]), coefficients = combinations
  )
}

thin_plate_matrix <- function(basis, data) {
  covariates <- lapply(basis$term, function(name) as_doubles(data[[name]]))
  on_cpu <- basis$dim == 1 || attr(basis, "on_cpu") %||% TRUE
  t(.Call(C_thin_plate_values, thin_plate(basis), covariates, on_cpu))
}

# nolint start: object_name_linter.

#' @exportS3Method mgcv::Predict.matrix
Predict.matrix.gpublas_tp <- function(object, data) thin_plate_matrix(object, data)

#' @exportS3Method mgcv::smooth.construct
smooth.construct.gpublas_tp <- function(object, data, knots) {
  # nolint end
  plain <- is_plain_thin_plate(object, data, knots)
  if (!plain || !has_more_than(data[object$term], default_knots)) {
    return(mgcv::smooth.construct(without_own_bases(object), data, knots))
  }
  smooth <- own_thin_plate(with_knots(object, data), data)
  with_column_sizes(smooth, sqrt(colMeans(smooth$X^2)))
}

free_functions <- function(spec) choose(penalty_order(spec) + spec$dim - 1, spec$dim)

basis_size <- function(spec) {
  if (spec$bs.dim < 0) free_functions(spec) + c(8, 27, 100)[min(spec$dim, 3)] else spec$bs.dim
}

is_plain_thin_plate <- function(spec, data, knots) {
  all(
    length(knots) == 0, is.null(spec$xt), length(spec$p.order) == 1,
    vapply(data[spec$term], is.numeric, TRUE), basis_size(spec) > free_functions(spec),
    basis_size(spec) <= default_knots / 2
  )
}

# Adds mgcv's `shift` and its knots `Xu`: the distinct points, or its random choice among them.
with_knots <- function(spec, data) {
  spec$shift <- as.array(vapply(data[spec$term], mean, 0, USE.NAMES = FALSE))
  centred <- Map(function(x, shift) as.double(x) - shift, data[spec$term], spec$shift)
  knots <- if (spec$dim == 1) {
    as.matrix(distinct_in_order(centred[[1]]))
  } else {
    mgcv::uniquecombs(do.call(cbind, centred), ordered = TRUE)
  }
  drawn <- withr::with_seed(
    1, sample.int(nrow(knots), min(nrow(knots), default_knots)),
    .rng_kind = "default", .rng_normal_kind = "default"
  )
  knots <- unname(knots[drawn, , drop = FALSE])
  spec$Xu <- knots[do.call(order, asplit(knots, 2)), , drop = FALSE]
  spec
}

# Its columns are not yet scaled.
own_thin_plate <- function(spec, data) {
  spec$p.order[is.na(spec$p.order)] <- 0
  k <- basis_size(spec)
  free <- free_functions(spec)
  parts <- if (nrow(spec$Xu) < default_knots) {
    basis_by_mgcv(spec, k)
  } else {
    truncated_basis(spec, thin_plate(spec, NULL), k)
  }
  spec[c("UZ", "S")] <- list(parts[[1]], parts[2][!spec$fixed])
  spec$X <- thin_plate_matrix(spec, data)
  spec[c("bs.dim", "df", "rank", "null.space.dim", "drop.null")] <- list(k, k, k - free, free, 0)
  structure(
    spec,
    class = c("gpublas_tp", if (inherits(spec, "ts.smooth.spec")) "ts.smooth" else "tprs.smooth")
  )
}

# Divides the columns by their root mean squares. "ts" then penalises its null space a little.
with_column_sizes <- function(smooth, sizes) {
  smooth$X <- smooth$X / rep(sizes, each = nrow(smooth$X))
  smooth$UZ <- t(t(smooth$UZ) / sizes)
  shrinks <- inherits(smooth, "ts.smooth")
  smooth$S <- lapply(smooth$S, function(penalty) {
    penalty <- (penalty + t(penalty)) / (2 * tcrossprod(sizes))
    if (shrinks) {
      diag(penalty)[-seq_len(smooth$rank)] <- eigen(penalty, TRUE, TRUE)$values[smooth$rank] / 10
    }
    penalty
  })
  if (shrinks) replace(smooth, c("rank", "null.space.dim"), list(smooth$bs.dim, 0)) else smooth
}

# On symmetric knots, such as hours, a rounding error decides the sign of a reflection and with it
# the penalty's scale. So mgcv gets the same knots to the last bit, beside data whose mean is zero.
basis_by_mgcv <- function(spec, k) {
  knots <- stats::setNames(asplit(spec$Xu, 2), spec$term)
  plain <- structure(spec[setdiff(names(spec), c("Xu", "shift"))], class = "tp.smooth.spec")
  plain[c("bs.dim", "fixed")] <- list(k, FALSE)
  built <- mgcv::smooth.construct(plain, lapply(knots, function(x) c(rbind(x, -x))), knots)
  list(built$UZ, built$S[[1]])
}

# The k leading eigenvectors of the radial functions, restricted to be orthogonal to the monomials,
# and then the monomials: their coefficients and their penalty.
truncated_basis <- function(basis, spline, k) {
  modes <- .Call(C_thin_plate_modes, spline, k, attr(basis, "on_cpu"))
  values <- modes$values * radial_constant(penalty_order(basis), basis$dim)
  falling <- order(values, decreasing = TRUE)
  monomials <- apply(spline$exponents, 2, function(e) Reduce(`*`, asplit(t(spline$knots^e), 2)))
  kernel <- trailing_kernel(crossprod(monomials, modes$vectors[, falling]))
  with_corner <- function(x, value) {
    free <- ncol(monomials)
    rbind(cbind(x, matrix(0, nrow(x), free)), cbind(matrix(0, free, ncol(x)), diag(value, free)))
  }
  list(
    with_corner(modes$vectors[, falling] %*% kernel, 1),
    with_corner(crossprod(kernel, values[falling] * kernel), 0)
  )
}

# An orthonormal basis of the null space of `a`. A penalty's scale depends on the basis, so this is
# mgcv's: the one from reflections that work from the last column backwards.
trailing_kernel <- function(a) {
  backwards <- rev(seq_len(ncol(a)))
  q <- qr.Q(qr(t(a)[backwards, , drop = FALSE], tol = 0), complete = TRUE)
  q[backwards, backwards][, seq_len(ncol(a) - nrow(a)), drop = FALSE]
}
