// Times cuSPARSE on a CSR matrix that R hands over, and keeps its fastest way.
#include <cuda_runtime.h>
#include <cusparse.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#define R_NO_REMAP
#include <Rinternals.h>

namespace {

constexpr int kSlice = 32;
constexpr cudaDataType kReal = CUDA_R_64F;
constexpr double kOne = 1;
constexpr double kZero = 0;
cusparseHandle_t handle;

void check(int status) {
  if (status != 0) Rf_error("A CUDA call failed with status %d", status);
}

template <typename T>
struct Device {
  T* data;
  explicit Device(size_t count, const T* host = nullptr) {
    check(cudaMalloc(&data, (count + 1) * sizeof(T)));
    if (host != nullptr) check(cudaMemcpy(data, host, count * sizeof(T), cudaMemcpyDefault));
  }
  Device(const Device&) = delete;
  ~Device() { cudaFree(data); }
};

double elapsed(const std::function<void()>& run, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) run();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

struct Best {
  std::string name;
  double seconds = HUGE_VAL;

  // The median of 5 batches of at least 10 ms, unless the way is plainly slower.
  void consider(const std::string& way, const std::function<void()>& run) {
    if (elapsed(run, 1) > 0.05 + 2 * seconds) return;
    const double once = elapsed(run, 1);
    if (once > 2 * seconds) return;
    std::vector<double> times(5);
    for (double& time : times) time = elapsed(run, static_cast<int>(std::ceil(0.01 / once)));
    std::sort(times.begin(), times.end());
    if (times[2] < seconds) *this = {way, times[2]};
  }
};

__global__ void fill_slices(int rows, const int* offsets, const int* columns, const double* values,
                            const int* starts, int* sliced_columns, double* sliced_values) {
  const int row = blockIdx.x * kSlice + threadIdx.x;
  int k = row < rows ? offsets[row] : 0;
  const int end = row < rows ? offsets[row + 1] : 0;
  for (int place = starts[blockIdx.x] + threadIdx.x; place < starts[blockIdx.x + 1];
       place += kSlice, ++k) {
    sliced_columns[place] = k < end ? columns[k] : -1;
    sliced_values[place] = k < end ? values[k] : 0;
  }
}

struct Problem {
  int rows;
  int cols;
  int entries;
  const int* host_offsets;
  Device<int> offsets;
  Device<int> columns;
  Device<double> values;
  Best best;

  // Preprocessing is kept with a description, so each way gets its own.
  cusparseSpMatDescr_t describe() const {
    cusparseSpMatDescr_t a;
    check(cusparseCreateCsr(&a, rows, cols, entries, offsets.data, columns.data, values.data,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            kReal));
    return a;
  }

  void try_vector(const char* way, cusparseSpMatDescr_t a, cusparseSpMVAlg_t algorithm, bool flips,
                  double* x, double* y) {
    cusparseDnVecDescr_t in, out;
    check(cusparseCreateDnVec(&in, flips ? rows : cols, x, kReal));
    check(cusparseCreateDnVec(&out, flips ? cols : rows, y, kReal));
    const auto call = [&](auto routine, auto last) {
      return routine(handle,
                     flips ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne,
                     a, in, &kZero, out, kReal, algorithm, last);
    };
    size_t bytes = 0;
    if (call(cusparseSpMV_bufferSize, &bytes) != 0) return;
    const Device<char> work(bytes);
    call(cusparseSpMV_preprocess, work.data);  // not every way has any
    best.consider(way, [&] { check(call(cusparseSpMV, work.data)); });
  }

  void try_slices(double* x, double* y) {
    std::vector<int> starts{0};
    long places = 0;
    for (int first = 0; first < rows && places < 2L * entries; first += kSlice) {
      int width = 0;
      for (int row = first; row < std::min(rows, first + kSlice); ++row) {
        width = std::max(width, host_offsets[row + 1] - host_offsets[row]);
      }
      starts.push_back(static_cast<int>(places += long{width} * kSlice));
    }
    if (places >= 2L * entries) return;
    const Device<int> sliced_starts(starts.size(), starts.data());
    const Device<int> sliced_columns(places);
    const Device<double> sliced_values(places);
    fill_slices<<<starts.size() - 1, kSlice>>>(rows, offsets.data, columns.data, values.data,
                                               sliced_starts.data, sliced_columns.data,
                                               sliced_values.data);
    cusparseSpMatDescr_t a;
    check(cusparseCreateSlicedEll(&a, rows, cols, entries, places, kSlice, sliced_starts.data,
                                  sliced_columns.data, sliced_values.data, CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, kReal));
    try_vector("sliced ELL", a, CUSPARSE_SPMV_SELL_ALG1, false, x, y);
  }

  // A layout by rows is not charged for a transposition.
  void try_matrix(const std::string& way, cusparseSpMMAlg_t algorithm, bool by_rows, int width,
                  double* x, double* y) {
    const cusparseOrder_t order = by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
    cusparseDnMatDescr_t in, out;
    check(cusparseCreateDnMat(&in, cols, width, by_rows ? width : cols, x, kReal, order));
    check(cusparseCreateDnMat(&out, rows, width, by_rows ? width : rows, y, kReal, order));
    const auto call = [&, a = describe()](auto routine, auto last) {
      return routine(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                     &kOne, a, in, &kZero, out, kReal, algorithm, last);
    };
    size_t bytes = 0;
    if (call(cusparseSpMM_bufferSize, &bytes) != 0) return;
    const Device<char> work(bytes);
    call(cusparseSpMM_preprocess, work.data);
    if (call(cusparseSpMM, work.data) != 0) return;
    best.consider(way + (by_rows ? " by rows" : " by columns"),
                  [&] { check(call(cusparseSpMM, work.data)); });
  }
};

}  // namespace

// Every column of the dense operand is `x`. Returns the best way, its seconds, and the sum of the
// sizes in one column of the result.
extern "C" SEXP time_cusparse(SEXP offsets, SEXP columns, SEXP values, SEXP shape, SEXP x,
                              SEXP widths, SEXP transposed) {
  if (handle == nullptr) check(cusparseCreate(&handle));
  const int entries = Rf_length(columns);
  Problem problem{INTEGER(shape)[0],
                  INTEGER(shape)[1],
                  entries,
                  INTEGER(offsets),
                  Device<int>(Rf_length(offsets), INTEGER(offsets)),
                  Device<int>(entries, INTEGER(columns)),
                  Device<double>(entries, REAL(values))};
  const bool flips = Rf_asLogical(transposed) == TRUE;
  const size_t depth = Rf_length(x);
  const size_t height = flips ? problem.cols : problem.rows;
  SEXP results = PROTECT(Rf_allocVector(VECSXP, Rf_length(widths)));
  for (int k = 0; k < Rf_length(widths); ++k) {
    const int width = INTEGER(widths)[k];
    const Device<double> first(depth, REAL(x));
    const Device<double> in(depth * width);
    const Device<double> out(height * width);
    for (int j = 0; j < width; ++j) {
      check(cudaMemcpy(in.data + j * depth, first.data, depth * sizeof(double), cudaMemcpyDefault));
    }
    problem.best = {};
    if (width == 1) {
      if (!flips) problem.try_slices(in.data, out.data);
      problem.try_vector("CSR 1", problem.describe(), CUSPARSE_SPMV_CSR_ALG1, flips, in.data,
                         out.data);
      problem.try_vector("CSR 2", problem.describe(), CUSPARSE_SPMV_CSR_ALG2, flips, in.data,
                         out.data);
    }
    for (const bool by_rows : {true, false}) {
      if (width == 1) break;
      problem.try_matrix("CSR 2", CUSPARSE_SPMM_CSR_ALG2, by_rows, width, in.data, out.data);
      problem.try_matrix("CSR 3", CUSPARSE_SPMM_CSR_ALG3, by_rows, width, in.data, out.data);
      problem.try_matrix("CSR 1", CUSPARSE_SPMM_CSR_ALG1, by_rows, width, in.data, out.data);
    }
    std::vector<double> column(height);
    check(cudaMemcpy(column.data(), out.data, height * sizeof(double), cudaMemcpyDefault));
    double sizes = 0;
    for (const double value : column) sizes += std::fabs(value);
    SEXP result = SET_VECTOR_ELT(results, k, Rf_allocVector(VECSXP, 3));
    SET_VECTOR_ELT(result, 0, Rf_mkString(problem.best.name.c_str()));
    SET_VECTOR_ELT(result, 1, Rf_ScalarReal(problem.best.seconds));
    SET_VECTOR_ELT(result, 2, Rf_ScalarReal(sizes));
  }
  UNPROTECT(1);
  return results;
}
