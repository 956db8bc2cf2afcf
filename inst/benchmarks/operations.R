# The lines of operations.txt, on inputs whose layout is "ROWS,COLS,KIND". The kind is double,
# float, or view: the inside of a larger matrix.
operations <- do.call(rbind, strsplit(readLines("operations.txt")[-1], " | ", fixed = TRUE))

operation_inputs <- function(layout) {
  parts <- strsplit(layout, ",")[[1]]
  shape <- as.double(parts[1:2])
  n <- shape[1]
  type <- if (parts[3] == "float") "float" else "double"
  place <- function(seed) {
    x <- d_setMatrix(matrix(pattern(prod(shape), seed), n), type = type)
    if (parts[3] != "view") {
      return(x)
    }
    d_copy(x, d_view(d_zeros(n + 2, shape[2] + 2), 1 + seq_len(n), 1 + seq_len(shape[2])))
  }
  x <- place(1)
  inputs <- list(
    x = x, y = place(2), v = d_setVector(pattern(n, 3), type = type),
    w = d_setVector(pattern(shape[2], 4), type = type), m = x > 0, k = (0:(n - 1) * 11) %% n + 1
  )
  if (n != shape[2]) {
    return(inputs)
  }
  s <- positive_definite(x)
  corner <- function(x, side) x[seq_len(side), seq_len(side)]
  block <- d_getMatrix(positive_definite(corner(x, 16)))
  c(inputs, list(
    s = s, u = chol(s), h = corner(s, min(n, 4096)), a = corner(x, floor(sqrt(n))), p = x[, 1:3],
    b = d_setArray(array(block, c(16, 16, max(n^2 / 1024, 1))))
  ))
}

as_call <- function(code, inputs) as.function(list(str2lang(code)), list2env(inputs))

# `compare` takes a case's name, its code, the inputs and a tolerance.
operation_cases <- function(layouts, square_shapes, compare) {
  do.call(rbind, lapply(layouts, function(layout) {
    inputs <- operation_inputs(layout)
    calls <- operations[operations[, 1] %in% c("any", if (!is.null(inputs$s)) square_shapes), 2]
    tolerance <- if (endsWith(layout, "float")) 1e-3 else 1e-7
    do.call(rbind, lapply(calls, function(code) {
      compare(paste(code, "at", layout), code, inputs, tolerance)
    }))
  }))
}

against_frameworks <- function(layouts) {
  peers <- read_peer("python3", c("-B peers/operations.py", layouts))
  operation_cases(layouts, c("square", "batch"), function(case, code, inputs, tolerance) {
    run <- as_call(code, inputs)
    against(peers, case, run, checksum(run()), 0.95, tolerance)
  })
}
