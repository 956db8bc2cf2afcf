// A kernel over each kind of view, for d_kernel().
using namespace gpublas;

__device__ Index thread() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

template <typename T>
__global__ void axpy(T alpha, VectorView<const T> x, VectorView<T> y) {
  if (thread() < y.size) y[thread()] += alpha * x[thread()];
}

// The grid's second dimension runs over columns.
__global__ void fill_triangle(MatrixView<double> a, const int* values, Index offset, bool upper) {
  const Index i = thread();
  const Index j = blockIdx.y;
  if (i < a.rows && (upper ? i + offset <= j : i >= j + offset)) a(i, j) = values[j];
}

__global__ void spread(SparseVectorView<const double> x, double* dense) {
  if (thread() < x.nnz) dense[x.indices[thread()]] = x.values[thread()];
}

// Divides each row by its sum.
__global__ void normalise_rows(CsrView<double> a) {
  if (thread() >= a.rows) return;
  double sum = 0;
  for (const Index k : a.row(thread())) sum += a.values[k];
  for (const Index k : a.row(thread())) a.values[k] /= sum;
}

// y = a' x
__global__ void csc_product(CscView<const double> a, const double* x, double* y) {
  if (thread() >= a.cols) return;
  double sum = 0;
  for (const Index k : a.col(thread())) sum += a.values[k] * x[a.row_indices[k]];
  y[thread()] = sum;
}

__global__ void weigh_by_distance(CooView<float> a) {
  const Index k = thread();
  if (k < a.nnz) a.values[k] *= a.row_indices[k] - a.col_indices[k];
}

__global__ void scale_block_columns(BsrView<double> a, VectorView<const double> scales) {
  if (thread() >= a.block_rows()) return;
  for (const Index k : a.block_row(thread())) {
    for (Index j = 0; j < a.side && a.col_indices[k] * a.side + j < a.cols; ++j) {
      for (Index i = 0; i < a.side; ++i) a.at(k, i, j) *= scales[a.col_indices[k] * a.side + j];
    }
  }
}

// A block for each matrix, with a double of dynamic shared memory for each thread.
__global__ void traces(BatchCsrView<const double> batch, VectorView<double> results) {
  extern __shared__ double sums[];
  const CsrView<const double> a = batch.matrix(blockIdx.x);
  sums[threadIdx.x] = 0;
  for (Index i = threadIdx.x; i < a.rows; i += blockDim.x) {
    for (const Index k : a.row(i)) sums[threadIdx.x] += a.col_indices[k] == i ? a.values[k] : 0;
  }
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (unsigned k = 1; k < blockDim.x; ++k) sums[0] += sums[k];
  results[blockIdx.x] = sums[0];
}
