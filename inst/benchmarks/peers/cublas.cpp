// Times cuBLAS, cuSOLVER and cudaMemcpy as measure.R times gpublas.
// Usage: cublas blas N N3 | cublas gram ROWSxCOLUMNS... | cublas transfer BYTES... |
//        cublas potri N
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace {

cublasHandle_t handle;

void check(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "A CUDA call failed with status %d\n", status);
  std::exit(1);
}

double elapsed(const std::function<void()>& run, int calls = 1) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) run();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void report(const std::string& name, const char* peer, const std::function<void()>& run,
            const std::function<double()>& checksum) {
  elapsed(run);
  const double sum = checksum();
  const double once = elapsed(run);
  const int calls = static_cast<int>(std::ceil(0.01 / once));
  if (once > 0.001) elapsed(run, static_cast<int>(0.3 / once));
  std::vector<double> times(once > 0.1 ? 3 : 7);
  for (double& time : times) time = elapsed(run, calls) / calls;
  std::sort(times.begin(), times.end());
  std::printf("%s,%s,%g,%.15g\n", name.c_str(), peer, times[times.size() / 2], sum);
}

template <typename T, typename Transform>
std::vector<T> pattern(long count, long seed, Transform transform) {
  constexpr long kPeriod = 1000003;
  std::vector<T> values(std::min(count, kPeriod));
  for (long k = 0; k < static_cast<long>(values.size()); ++k) {
    values[k] =
        transform((k * k % kPeriod * 7919 + k * seed * 104729) % kPeriod / double{kPeriod} - 0.5);
  }
  return values;
}

double unchanged(double value) { return value; }

template <typename T>
class Device {
 public:
  Device(long count, const std::vector<T>& period) : count_(count) {
    check(cudaMalloc(&data_, count * sizeof(T)));
    check(cudaMalloc(&period_, period.size() * sizeof(T)));
    check(cudaMemcpy(period_, period.data(), period.size() * sizeof(T), cudaMemcpyDefault));
    period_size_ = static_cast<long>(period.size());
    reset();
  }
  Device(const Device&) = delete;
  ~Device() {
    cudaFree(data_);
    cudaFree(period_);
  }

  operator T*() const { return data_; }

  void reset() const {
    for (long first = 0; first < count_; first += period_size_) {
      const long size = std::min(period_size_, count_ - first);
      check(cudaMemcpy(data_ + first, period_, size * sizeof(T), cudaMemcpyDefault));
    }
  }

  double checksum(long count) const {
    T sum = 0;
    if constexpr (std::is_same_v<T, float>) {
      check(cublasSasum(handle, count, data_, 1, &sum));
    } else {
      check(cublasDasum(handle, count, data_, 1, &sum));
    }
    return sum;
  }

 private:
  long count_;
  long period_size_;
  T* data_;
  T* period_;
};

constexpr auto kN = CUBLAS_OP_N;
constexpr auto kT = CUBLAS_OP_T;
constexpr auto kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr auto kLeft = CUBLAS_SIDE_LEFT;
constexpr auto kUnit = CUBLAS_DIAG_UNIT;

// Times a routine whose result is the first `size` elements of `out`, or a scalar if that is 0.
#define TIME(name, single, twofold, size, ...)                                                \
  x.reset();                                                                                  \
  out.reset();                                                                                \
  report(                                                                                     \
      name + type, "cuBLAS",                                                                  \
      [&] {                                                                                   \
        check(std::get<sizeof(T) / 8>(std::make_pair(single, twofold))(handle, __VA_ARGS__)); \
      },                                                                                      \
      [&] { return size > 0 ? out.checksum(size) : std::fabs(scalar) + position; });          \
  scalar = position = 0
#define ROUTINE(name, ...) TIME(#name, cublasS##name, cublasD##name, __VA_ARGS__)

template <typename T>
void time_blas(int n, int m, const std::string& type) {
  const int all = n * n;
  const int packed = n * (n + 1) / 2;
  const int tall = n * 8;
  const int band = n / 16;
  const Device<T> a(all, pattern<T>(all, 1, [n](double value) { return value / n; }));
  const Device<T> x(all, pattern<T>(all, 2, unchanged));
  const Device<T> out(all, pattern<T>(all, 3, unchanged));
  const T one = 1, zero = 0, minus = -1, half = 0.5, c = 0.6, s = 0.8;
  const std::vector<T> param{-1, c, s, s, -c};
  T scalar = 0;
  int position = 0;

  ROUTINE(asum, 0, all, x, 1, &scalar);
  ROUTINE(nrm2, 0, all, x, 1, &scalar);
  ROUTINE(dot, 0, all, x, 1, x, 1, &scalar);
  TIME("iamax", cublasIsamax, cublasIdamax, 0, all, x, 1, &position);
  TIME("iamin", cublasIsamin, cublasIdamin, 0, all, x, 1, &position);
  ROUTINE(scal, all, all, &minus, out, 1);
  ROUTINE(axpy, all, all, &half, x, 1, out, 1);
  ROUTINE(copy, all, all, x, 1, out, 1);
  ROUTINE(swap, all, all, x, 1, out, 1);
  ROUTINE(rot, all, all, x, 1, out, 1, &c, &s);
  ROUTINE(rotm, all, all, x, 1, out, 1, param.data());

  ROUTINE(gemv, n, kN, n, n, &one, a, n, x, 1, &zero, out, 1);
  TIME("gemv_t", cublasSgemv, cublasDgemv, n, kT, n, n, &one, a, n, x, 1, &zero, out, 1);
  ROUTINE(gbmv, tall, kN, tall, tall, 0, band - 1, &one, a, band, x, 1, &zero, out, 1);
  ROUTINE(symv, n, kUpper, n, &one, a, n, x, 1, &zero, out, 1);
  ROUTINE(sbmv, tall, kUpper, tall, band - 1, &one, a, band, x, 1, &zero, out, 1);
  ROUTINE(spmv, n, kUpper, n, &one, a, x, 1, &zero, out, 1);
  ROUTINE(trmv, n, kUpper, kN, kUnit, n, a, n, out, 1);
  ROUTINE(tbmv, tall, kUpper, kN, kUnit, tall, band - 1, a, band, out, 1);
  ROUTINE(tpmv, n, kUpper, kN, kUnit, n, a, out, 1);
  ROUTINE(trsv, n, kUpper, kN, kUnit, n, a, n, out, 1);
  ROUTINE(tbsv, tall, kUpper, kN, kUnit, tall, band - 1, a, band, out, 1);
  ROUTINE(tpsv, n, kUpper, kN, kUnit, n, a, out, 1);
  ROUTINE(ger, all, n, n, &one, x, 1, a, 1, out, n);
  ROUTINE(syr, all, kUpper, n, &one, x, 1, out, n);
  ROUTINE(spr, packed, kUpper, n, &one, x, 1, out);
  ROUTINE(syr2, all, kUpper, n, &one, x, 1, a, 1, out, n);
  ROUTINE(spr2, packed, kUpper, n, &one, x, 1, a, 1, out);

  const int square = m * m;
  ROUTINE(gemm, square, kN, kN, m, m, m, &one, a, m, x, m, &zero, out, m);
  ROUTINE(symm, square, kLeft, kUpper, m, m, &one, a, m, x, m, &zero, out, m);
  ROUTINE(syrk, square, kUpper, kN, m, m, &one, x, m, &zero, out, m);
  ROUTINE(syr2k, square, kUpper, kN, m, m, &one, a, m, x, m, &zero, out, m);
  ROUTINE(trmm, square, kLeft, kUpper, kN, kUnit, m, m, &one, a, m, out, m, out, m);
  ROUTINE(trsm, square, kLeft, kUpper, kN, kUnit, m, m, &one, a, m, out, m);
  ROUTINE(geam, all, kN, kT, n, n, &one, a, n, &one, x, n, out, n);
  ROUTINE(dgmm, all, kLeft, n, n, a, n, x, 1, out, n);
  TIME("gemm_" + std::to_string(n), cublasSgemm, cublasDgemm, all, kN, kN, n, n, n, &one, a, n, x,
       n, &zero, out, n);
}

// syrk is given the square roots of the weights for nothing. It is skipped where it is hopeless.
void time_gram(const std::string& shape) {
  const long n = std::stol(shape);
  const long p = std::stol(shape.substr(shape.find('x') + 1));
  const Device<double> x(n * p, pattern<double>(n * p, 1, unchanged));
  const Device<double> scaled(n * p, pattern<double>(n * p, 1, unchanged));
  const Device<double> w(n, pattern<double>(n, 2, [](double value) { return value + 1; }));
  const Device<double> root(n, pattern<double>(n, 2, [](double v) { return std::sqrt(v + 1); }));
  const Device<double> out(p * p, std::vector<double>(p * p));
  const double one = 1, zero = 0;
  const auto by_gemm = [&] {
    check(cublasDdgmm(handle, kLeft, n, p, x, n, w, 1, scaled, n));
    check(cublasDgemm(handle, kT, kN, p, p, n, &one, x, n, scaled, n, &zero, out, p));
  };
  const auto by_syrk = [&] {
    check(cublasDdgmm(handle, kLeft, n, p, x, n, root, 1, scaled, n));
    check(cublasDsyrk(handle, kUpper, kT, p, n, &one, scaled, n, &zero, out, p));
  };
  report(shape, "dgmm + gemm", by_gemm, [&] { return out.checksum(p * p); });
  elapsed(by_syrk);
  if (elapsed(by_syrk) > 3 * elapsed(by_gemm)) return;
  out.reset();
  report(shape, "dgmm + syrk", by_syrk, [&] {
    double trace = 0;
    check(cublasDasum(handle, p, out, p + 1, &trace));
    return 2 * out.checksum(p * p) - trace;
  });
}

void time_transfer(const std::string& size) {
  const long bytes = std::stol(size);
  const long count = bytes / 8;
  const Device<double> device(count, pattern<double>(count, 1, unchanged));
  std::vector<double> host(count);
  check(cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost));
  const auto checksum = [&] { return device.checksum(count); };
  const auto upload = [&] {
    check(cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice));
  };
  const auto download = [&] {
    void* fresh = std::malloc(bytes);
    check(cudaMemcpy(fresh, device, bytes, cudaMemcpyDeviceToHost));
    std::free(fresh);
  };
  report("upload " + size, "cudaMemcpy", upload, checksum);
  report("download " + size, "cudaMemcpy", download, checksum);
}

// The same factor in either triangle. Like chol2inv(), each call leaves it as it was.
void time_potri(const std::string& order) {
  const int n = std::stoi(order);
  const std::vector<double> values = pattern<double>(long{n} * n, 1, unchanged);
  cusolverDnHandle_t solver;
  check(cusolverDnCreate(&solver));
  for (const auto uplo : {kUpper, CUBLAS_FILL_MODE_LOWER}) {
    std::vector<double> factor(long{n} * n);
    for (long j = 0; j < n; ++j) {
      for (long i = 0; i <= j; ++i) {
        factor[uplo == kUpper ? i + j * n : j + i * n] =
            values[(i + j * n) % values.size()] / 100 + (i == j);
      }
    }
    const Device<double> inverse(factor.size(), factor);
    const Device<int> status(1, {0});
    int size = 0;
    check(cusolverDnDpotri_bufferSize(solver, uplo, n, inverse, n, &size));
    const Device<double> work(size, std::vector<double>(size));
    const auto invert = [&] {
      inverse.reset();
      check(cusolverDnDpotri(solver, uplo, n, inverse, n, work, size, status));
    };
    report("chol2inv", uplo == kUpper ? "upper potri" : "lower potri", invert, [&] {
      double trace = 0;
      check(cublasDasum(handle, n, inverse, n + 1, &trace));
      return 2 * inverse.checksum(factor.size()) - trace;
    });
  }
}

}  // namespace

int main(int count, char** arguments) {
  check(cublasCreate(&handle));
  const std::string group = arguments[1];
  if (group == "blas") {
    time_blas<double>(std::atoi(arguments[2]), std::atoi(arguments[3]), " double");
    time_blas<float>(std::atoi(arguments[2]), std::atoi(arguments[3]), " float");
    return 0;
  }
  const auto time = group == "gram" ? time_gram : group == "potri" ? time_potri : time_transfer;
  for (int k = 2; k < count; ++k) time(arguments[k]);
}
