# Memory-bound functions, against a copy that moves as many bytes.
count <- 2^27
values <- d_setVector(pattern(count, 1))
copy <- d_zeros(count)
seconds_per_byte <- median_seconds(function() d_copy(values, copy)) / (16 * count)

# Bytes for each element, beside those of any result with a value for each row or column.
bytes <- c(
  "x + y" = 24, "x * 2" = 16, "x > y" = 20, "exp(x)" = 16, "x * down" = 16,
  "sweep(x, 2, across)" = 16, "sum(x)" = 8, "max(x)" = 8, "rowSums(x)" = 8, "colSums(x)" = 8
)

do.call(rbind, lapply(c(2^13, 2^25, 2^22, 2^5, 2^2), function(rows) {
  x <- shaped(values, c(rows, count / rows))
  scope <- list2env(list(x = x, y = -x, down = rowSums(x), across = colSums(x)))
  do.call(rbind, Map(names(bytes), bytes, f = function(code, each) {
    moved <- each * count + 8 * sum(dim(x)[c(grepl("down|row", code), grepl("across|col", code))])
    result_row(
      paste(code, "of", rows, "rows"), median_seconds(as.function(list(str2lang(code)), scope)),
      "copy", moved * seconds_per_byte, 0.85, NA, NA
    )
  }))
}))
