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
  t(.Call(C_thin_plate_values, thin_plate(basis), covariates, attr(basis, "on_cpu") %||% TRUE))
}

# nolint start: object_name_linter.

#' @exportS3Method mgcv::Predict.matrix
Predict.matrix.gpublas_tp <- function(object, data) thin_plate_matrix(object, data)

#' @exportS3Method mgcv::smooth.construct
smooth.construct.gpublas_tp <- function(object, data, knots) {
  # nolint end
  basis <- if (is_plain_thin_plate(object, data, knots)) with_drawn_knots(object, data)
  if (is.null(basis)) {
    return(mgcv::smooth.construct(without_own_bases(object), data, knots))
  }
  basis$p.order[is.na(basis$p.order)] <- 0
  spline <- thin_plate(basis, NULL)
  free <- ncol(spline$exponents)
  k <- if (basis$bs.dim < 0) free + c(8, 27, 100)[min(basis$dim, 3)] else basis$bs.dim
  if (k <= free || k > default_knots / 2) {
    return(mgcv::smooth.construct(without_own_bases(object), data, knots))
  }
  basis[c("UZ", "S")] <- truncated_basis(basis, spline, k)
  x <- thin_plate_matrix(basis, data)
  sizes <- sqrt(colMeans(x^2))
  basis$X <- x / rep(sizes, each = nrow(x))
  basis$UZ <- t(t(basis$UZ) / sizes)
  penalty <- basis$S / tcrossprod(sizes)
  shrinks <- inherits(object, "ts.smooth.spec")
  if (shrinks) {
    diag(penalty)[-seq_len(k - free)] <- eigen(penalty, TRUE, TRUE)$values[k - free] / 10
    free <- 0
  }
  basis$S <- if (basis$fixed) list() else list((penalty + t(penalty)) / 2)
  basis[c("bs.dim", "df", "rank", "null.space.dim", "drop.null")] <- list(k, k, k - free, free, 0)
  structure(basis, class = c("gpublas_tp", if (shrinks) "ts.smooth" else "tprs.smooth"))
}

is_plain_thin_plate <- function(spec, data, knots) {
  length(knots) == 0 && is.null(spec$xt) && length(spec$p.order) == 1 &&
    all(vapply(data[spec$term], is.numeric, TRUE))
}

# Adds mgcv's `shift` and its random choice of knots `Xu`; NULL if every point would be a knot.
with_drawn_knots <- function(spec, data) {
  spec$shift <- as.array(vapply(data[spec$term], mean, 0, USE.NAMES = FALSE))
  centred <- do.call(
    cbind, Map(function(x, shift) as.double(x) - shift, data[spec$term], spec$shift)
  )
  distinct <- mgcv::uniquecombs(centred, ordered = TRUE)
  if (nrow(distinct) > default_knots) {
    drawn <- withr::with_seed(
      1, sample.int(nrow(distinct), default_knots),
      .rng_kind = "default", .rng_normal_kind = "default"
    )
    knots <- unname(distinct[drawn, , drop = FALSE])
    spec$Xu <- knots[do.call(order, asplit(knots, 2)), , drop = FALSE]
    spec
  }
}

# The k leading eigenvectors of the radial functions, restricted to be orthogonal to the monomials,
# and then the monomials: their coefficients and their penalty.
truncated_basis <- function(basis, spline, k) {
  modes <- .Call(C_thin_plate_modes, spline, k, attr(basis, "on_cpu"))
  values <- modes$values * radial_constant(penalty_order(basis), basis$dim)
  falling <- order(values, decreasing = TRUE)
  monomials <- apply(spline$exponents, 2, function(e) Reduce(`*`, asplit(t(spline$knots^e), 2)))
  kernel <- trailing_kernel(crossprod(monomials, modes$vectors[, falling]))
  list(
    as.matrix(Matrix::bdiag(modes$vectors[, falling] %*% kernel, diag(ncol(monomials)))),
    as.matrix(Matrix::bdiag(crossprod(kernel, values[falling] * kernel), diag(0, ncol(monomials))))
  )
}

# An orthonormal basis of the null space of `a`. A penalty's scale depends on the basis, so this is
# mgcv's: the one from reflections that work from the last column backwards.
trailing_kernel <- function(a) {
  backwards <- rev(seq_len(ncol(a)))
  q <- qr.Q(qr(t(a)[backwards, , drop = FALSE], tol = 0), complete = TRUE)
  q[backwards, backwards][, seq_len(ncol(a) - nrow(a)), drop = FALSE]
}
