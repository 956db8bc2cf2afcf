# Changes the CSR matrix `a`, and returns the lengths that its rows had.
normalise <- function(a) .Call("normalise_rows", a, gpublas::d_zeros(nrow(a)), PACKAGE = "rownorms")
