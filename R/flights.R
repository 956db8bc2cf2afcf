#' Flights from New York in 2013
#'
#' All 336,776 flights that left the three airports of New York City in 2013.
#'
#' @format A data frame:
#' * `arr_delay`: the delay on arrival in minutes, or `NA` for a flight that did not arrive.
#' * `day`: the day of the year.
#' * `minute`: the scheduled departure, in minutes after midnight.
#' * `distance`: in miles.
#' * `origin`, `dest`, `carrier`, `tailnum`: factors for the airports, the airline and the aircraft.
#' @source The package nycflights13 1.0.2 by Hadley Wickham (CC0), from data of the US Bureau of
#'   Transportation Statistics.
#' @examples
#' summary(nyc_flights)
"nyc_flights"
