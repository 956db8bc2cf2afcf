# As matrices.R, on odd, tall and wide matrices, floats and views.
source("operations.R", local = TRUE)
against_frameworks(
  c("5003,4001,double", "3000001,7,double", "7,3000001,double", "5003,4001,float", "5003,4001,view")
)
