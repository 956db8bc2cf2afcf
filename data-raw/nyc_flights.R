# Makes data/nyc_flights.rda from nycflights13 1.0.2 (Hadley Wickham, CC0), whose source is the US
# Bureau of Transportation Statistics. Run it from the package's root.
flights <- nycflights13::flights
date <- ISOdate(flights$year, flights$month, flights$day)

nyc_flights <- data.frame(
  arr_delay = as.integer(flights$arr_delay),
  day = as.POSIXlt(date)$yday + 1L,
  minute = as.integer(60 * flights$hour + flights$minute),
  distance = as.integer(flights$distance),
  origin = factor(flights$origin),
  dest = factor(flights$dest),
  carrier = factor(flights$carrier),
  tailnum = factor(flights$tailnum)
)
save(nyc_flights, file = "data/nyc_flights.rda", compress = "xz")
