withr::local_seed(10)
coords <- random_sites(40)
newcoords <- random_sites(300)
y <- rnorm(40)

results_of <- function(gp) {
  draw <- withr::with_seed(1, d_gp_simulate(gp, y[seq_len(nrow(gp@parts[[1]]))], rough, 0))
  list(d_krige(gp, y[seq_len(nrow(gp@parts[[1]]))], rough), d_getMatrix(draw))
}

test_that("the user's own distances give the results of their coordinates", {
  blocks <- list(dist(coords), d_dist(coords, newcoords), as.matrix(dist(newcoords)))
  gp <- d_gp(distances = blocks)
  d_scal(blocks[[2]], 2)
  expect_equal(results_of(gp), results_of(d_gp(coords, newcoords)))
  alone <- d_gp(distances = blocks[[1]])
  expect_equal(d_gp_loglik(alone, y, rough, 0), d_gp_loglik(gp, y, rough, 0))
  expect_refusal(d_gp_simulate(d_gp(distances = blocks[1:2]), y, rough, 0), "A draw needs")
  arcs <- function(...) d_dist(..., longlat = TRUE)
  expect_equal(
    results_of(d_gp(coords / 50, newcoords / 50, longlat = TRUE)),
    results_of(d_gp(
      distances = list(arcs(coords / 50), arcs(coords / 50, newcoords / 50), arcs(newcoords / 50))
    ))
  )
})

test_that("sites that cannot be used are refused", {
  among <- as.matrix(dist(coords))
  expect_refusal(d_gp(replace(coords, 43, NA)), "`coords` has a missing or infinite value in row 3")
  expect_refusal(d_gp(coords, 1:3), "`newcoords` must have the 2 columns")
  expect_refusal(d_gp(coords[0, ]), "at least one observed site")
  expect_refusal(d_gp(coords, distances = among), "either coordinates or `distances`")
  expect_refusal(d_gp(distances = replace(among, 2, 9)), "must be symmetric")
  expect_refusal(d_gp(distances = -among), "must not be negative")
  expect_refusal(d_gp(distances = list(among, among[-1, ])), "a row for each of the 40")
})

test_that("a rejected proposal costs one factorisation, and repeated calls no memory", {
  used <- function() {
    gc()
    d_memory()$used
  }
  start <- used()
  gp <- d_gp(coords, newcoords)
  d_krige(gp, y, rough)
  expect_lt(used() - start, 8 * 300^2 / 2)
  step <- function(range) {
    d_gp_loglik(gp, y, d_covariance("matern", range = range, shape = 1), "estimate")
    results_of(gp)
  }
  first <- step(0.1)
  settled <- used()
  for (range in 2:6 / 10) {
    expect_identical(step(range), first)
  }
  expect_error(d_gp_loglik(gp, y, d_covariance("gaussian", range = 99), 0), "positive definite")
  expect_identical(results_of(gp), first)
  expect_identical(factorisations(gp), 8)
  expect_identical(used(), settled)
  d_free(gp)
  expect_identical(used(), start)
  expect_output(print(gp), "released by d_free")
  expect_refusal(d_krige(gp, y, rough), "released")
})

test_that("a process prints, and survives saving", {
  gp <- d_gp(coords, newcoords)
  expect_output(print(gp), "<d_gp 40 observed and 300 prediction sites, double, on (cpu|cuda)")
  expected <- results_of(gp)
  loaded <- unserialize(serialize(gp, NULL))
  expect_identical(results_of(loaded), expected)
  expect_true(all.equal(loaded, gp))
  expect_false(isTRUE(all.equal(loaded, d_gp(coords))))
  changed <- function(...) methods::initialize(unserialize(serialize(gp, NULL)), ...)
  expect_refusal(d_krige(changed(version = 2), y, rough), "process format 2", "unsupported")
  parts <- list(coords = d_zeros(40, 2), newcoords = d_zeros(3, 1))
  expect_refusal(d_krige(changed(parts = parts), y, rough), "is damaged")
})

test_that("a file of process format 1 opens whole", {
  loaded <- readRDS(test_path("fixtures", "gp-format-1.rds"))
  expected <- results_of(d_gp(c(0, 1, 3), c(0.5, 2)))
  expect_equal(results_of(loaded$coordinates), expected)
  expect_equal(results_of(loaded$distances), expected, tolerance = 1e-5)
  expect_identical(loaded$covariance, rough)
})
