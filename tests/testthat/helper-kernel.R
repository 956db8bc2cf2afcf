can_compile <- function() grepl("with CUDA", d_info()$build)

# Compiles what a GPU would run, which needs none.
compile_fused <- function(f, ..., op = NULL) {
  source <- run_fused(f, list(...), if (!is.null(op)) list(op), headers = NULL)
  # The parameters are not among those that users can pass, which is found after compiling.
  expect_refusal(d_kernel(source, "run"), "Parameter 1 of `run`", "unsupported")
}

# A random expression in x, y, the integer k and the captured z.
random_expression <- function(depth) {
  if (depth == 0) {
    return(sample(expression(x, y, k, z, 2, 3L, 0.5, TRUE), 1)[[1]])
  }
  forms <- list(
    c("-", "abs", "sqrt", "exp", "log1p", "floor", "tanh", "is.na", "!", "plogis", "sign", "round"),
    c("+", "-", "*", "/", "^", "%%", "%/%", "<", ">=", "&", "|", "pmin", "max"), "ifelse"
  )
  arity <- sample(3, 1, prob = c(3, 6, 1))
  operands <- replicate(arity, random_expression(sample(depth, 1) - 1), simplify = FALSE)
  as.call(c(as.name(sample(forms[[arity]], 1)), operands))
}
