# Draws the manual's pictures: the flights fit, and the speed-ups that the README lists.
library(gpublas)
fit <- d_bam(
  arr_delay > 15 ~ s(minute, bs = "cr") + s(day, bs = "cr", k = 100) + s(carrier, bs = "re"),
  family = binomial(), data = nyc_flights
)
grDevices::png("docs/flights.png", 1100, 380, res = 110)
graphics::par(mfrow = 1:2, mar = c(4, 4, 1, 1), las = 1, bty = "l")
labels <- c("Scheduled departure, minute of the day", "Day of 2013")
for (k in 1:2) {
  plot(
    fit,
    select = k, scheme = 1, n = 1000, rug = FALSE, xlab = labels[k], ylab = "Log odds of a delay"
  )
}
grDevices::dev.off()

rows <- grep("^[|].*[|] [0-9.]+ [|]$", readLines("README.md"), value = TRUE)
cells <- trimws(do.call(rbind, strsplit(gsub("`", "", rev(rows)), "|", fixed = TRUE)))
ratios <- as.double(cells[, 6])
grDevices::png("docs/speed.png", 1100, 90 + 42 * length(ratios), res = 110)
graphics::par(mar = c(4, 24, 0.5, 1), las = 1)
places <- graphics::barplot(
  ratios,
  names.arg = paste0(cells[, 2], " (", cells[, 3], ")"), horiz = TRUE, log = "x", border = NA,
  xlim = c(1, 2 * max(ratios)), col = "steelblue", cex.names = 0.85,
  xlab = "Times as fast as the peer"
)
graphics::text(ratios, places, ratios, pos = 4, cex = 0.85)
grDevices::dev.off()
