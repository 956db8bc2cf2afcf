# R's own functions on the CPU back end, against the same calls on R matrices of doubles.
source("operations.R", local = TRUE)
in_base <- list(d_pmax = pmax, d_dist = function(p) as.matrix(stats::dist(p)))

layouts <- c(
  "1500,1500,double", "3001,2003,double", "1000003,7,double", "7,1000003,double", "3001,2003,float",
  "3001,2003,view"
)
operation_cases(layouts, "square", function(case, code, inputs, tolerance) {
  # Base R stores the reflections in LINPACK's form, so only the triangles can be compared.
  code <- sub("qr(s)$qr", "qr.R(qr(s))", code, fixed = TRUE)
  ours <- as_call(code, inputs)
  used <- inputs[intersect(names(inputs), all.vars(str2lang(code)))]
  on_host <- lapply(used, function(x) if (is.matrix(x)) as.matrix(x) else as.vector(x))
  theirs <- as_call(code, c(on_host, in_base))
  gap <- relative_gap(checksum(ours()), checksum(theirs()))
  result_row(
    case, median_seconds(ours), "base R", median_seconds(theirs), 1 / 1.1, gap, tolerance
  )
})
