# Upload into a new device matrix and download into a new R matrix, against plain cudaMemcpy between
# a device buffer that exists already and malloc'ed memory.
sizes <- c(2^10, 2^16, 2^20, 2^24, 2^30)
peers <- cublas_peer("transfer", sprintf("%.0f", sizes))

do.call(rbind, lapply(sizes, function(bytes) {
  x <- matrix(pattern(bytes / 8, 1), ncol = 8)
  device <- d_setMatrix(x)
  case <- sprintf("%s %.0f", c("upload", "download"), bytes)
  target <- if (bytes == 2^30) c(4, 6) else if (bytes == 2^10) c(1, 1) else c(0, 0)
  rbind(
    against(peers, case[1], function() d_free(d_setMatrix(x)), d_asum(device), target[1]),
    against(
      peers, case[2], function() d_getMatrix(device), sum(abs(d_getMatrix(device))), target[2]
    )
  )
}))
