# Runs the R examples of the README and the manual. Those of one page share their variables.
grDevices::pdf(NULL)
for (page in c("README.md", Sys.glob("docs/*.md"))) {
  lines <- readLines(page)
  fences <- cummax(seq_along(lines) * startsWith(lines, "```"))
  code <- lines[c("", lines)[fences + 1] == "```r" & !startsWith(lines, "```")]
  message(page, ": ", length(code), " lines")
  utils::capture.output(
    source(exprs = parse(text = code), local = new.env(), echo = FALSE, print.eval = TRUE)
  )
}
