// Sorting, transposes, sums, sparse products and triangular solves on cuSPARSE.
#include "backend/cuda/backend.h"
#include "core/sparse_library.h"

namespace gpublas::cuda {
namespace {

constexpr cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr double kOne = 1;
constexpr double kZero = 0;

using SparseMatrix = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using DenseMatrix = Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat>;

int narrow(Index n) { return static_cast<int>(n); }

SparseMatrix describe(const Csr& a) {
  return make_owned<SparseMatrix>(cusparseCreateCsr, a.rows, a.cols, a.entries(),
                                  a.offsets.data<int>(), a.columns.data<int>(),
                                  a.values.data<double>(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_BASE_ZERO, kReal);
}

DenseMatrix describe(MatrixView<const double> x) {
  return make_owned<DenseMatrix>(cusparseCreateDnMat, x.rows, x.cols, x.ld,
                                 const_cast<double*>(x.data), kReal, CUSPARSE_ORDER_COL);
}

class Cusparse final : public SparseLibrary {
 public:
  explicit Cusparse(CudaBackend& backend) : backend_(backend) {}

  void sort(Index major_extent, Index minor_extent, VectorView<int> major, int* minor,
            int* companions) override {
    const auto call = [&](auto routine, auto... rest) {
      check(routine(handle(), narrow(major_extent), narrow(minor_extent), narrow(major.size),
                    major.data, minor, rest...));
    };
    std::size_t bytes = 0;
    call(cusparseXcoosort_bufferSizeExt, &bytes);
    call(cusparseXcoosortByRow, companions, space(bytes).data());
  }

  Csr transpose(const Csr& a) override {
    Csr result = Csr::allocate(backend_, a.cols, a.rows, a.entries());
    const auto call = [&](auto routine, auto last) {
      check(routine(handle(), narrow(a.rows), narrow(a.cols), narrow(a.entries()),
                    a.values.data<double>(), a.offsets.data<int>(), a.columns.data<int>(),
                    result.values.data<double>(), result.offsets.data<int>(),
                    result.columns.data<int>(), kReal, CUSPARSE_ACTION_NUMERIC,
                    CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last));
    };
    std::size_t bytes = 0;
    call(cusparseCsr2cscEx2_bufferSize, &bytes);
    call(cusparseCsr2cscEx2, space(bytes).data());
    return result;
  }

  Csr add(const Csr& a, const Csr& b) override {
    const auto general =
        make_owned<Owned<cusparseMatDescr_t, cusparseDestroyMatDescr>>(cusparseCreateMatDescr);
    Csr c = Csr::allocate(backend_, a.rows, a.cols, 0);
    const auto call = [&](auto routine, auto last) {
      check(routine(handle(), narrow(a.rows), narrow(a.cols), &kOne, general.get(),
                    narrow(a.entries()), a.values.data<double>(), a.offsets.data<int>(),
                    a.columns.data<int>(), &kOne, general.get(), narrow(b.entries()),
                    b.values.data<double>(), b.offsets.data<int>(), b.columns.data<int>(),
                    general.get(), c.values.data<double>(), c.offsets.data<int>(),
                    c.columns.data<int>(), last));
    };
    std::size_t bytes = 0;
    call(cusparseDcsrgeam2_bufferSizeExt, &bytes);
    const Buffer<char> work = space(bytes);
    int entries = 0;
    check(cusparseXcsrgeam2Nnz(handle(), narrow(a.rows), narrow(a.cols), general.get(),
                               narrow(a.entries()), a.offsets.data<int>(), a.columns.data<int>(),
                               general.get(), narrow(b.entries()), b.offsets.data<int>(),
                               b.columns.data<int>(), general.get(), c.offsets.data<int>(),
                               &entries, work.data()));
    make_room(c, entries);
    call(cusparseDcsrgeam2, work.data());
    return c;
  }

  Csr multiply(const Csr& a, const Csr& b) override {
    const auto job = make_owned<Owned<cusparseSpGEMMDescr_t, cusparseSpGEMM_destroyDescr>>(
        cusparseSpGEMM_createDescr);
    Csr c = Csr::allocate(backend_, a.rows, b.cols, 0);
    const SparseMatrix left = describe(a);
    const SparseMatrix right = describe(b);
    const SparseMatrix result = describe(c);
    const auto call = [&](auto routine, auto... rest) {
      check(routine(handle(), kPlain, kPlain, &kOne, left.get(), right.get(), &kZero, result.get(),
                    kReal, CUSPARSE_SPGEMM_DEFAULT, job.get(), rest...));
    };
    const auto stage = [&](auto routine) {
      std::size_t bytes = 0;
      call(routine, &bytes, nullptr);
      Buffer<char> work = space(bytes);
      call(routine, &bytes, work.data());
      return work;
    };
    const Buffer<char> estimate = stage(cusparseSpGEMM_workEstimation);
    const Buffer<char> sums = stage(cusparseSpGEMM_compute);
    Index entries = 0;
    check(cusparseSpMatGetSize(result.get(), &c.rows, &c.cols, &entries));
    make_room(c, entries);
    check(cusparseCsrSetPointers(result.get(), c.offsets.data<int>(), c.columns.data<int>(),
                                 c.values.data<double>()));
    call(cusparseSpGEMM_copy);
    return c;
  }

  void solve_triangle(const Csr& a, Uplo uplo, MatrixView<const double> b,
                      MatrixView<double> x) override {
    const auto job =
        make_owned<Owned<cusparseSpSMDescr_t, cusparseSpSM_destroyDescr>>(cusparseSpSM_createDescr);
    const SparseMatrix triangle = describe(a);
    cusparseFillMode_t fill =
        uplo == Uplo::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
    check(cusparseSpMatSetAttribute(triangle.get(), CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    const DenseMatrix given = describe(b);
    const DenseMatrix found = describe(x);
    const auto call = [&](auto routine, auto... rest) {
      check(routine(handle(), kPlain, kPlain, &kOne, triangle.get(), given.get(), found.get(),
                    kReal, CUSPARSE_SPSM_ALG_DEFAULT, job.get(), rest...));
    };
    std::size_t bytes = 0;
    call(cusparseSpSM_bufferSize, &bytes);
    const Buffer<char> work = space(bytes);
    call(cusparseSpSM_analysis, work.data());
    call(cusparseSpSM_solve);
  }

  void run(Index groups, Index slots, Index work, const ProductKernel& kernel) override {
    run_product(backend_.context(), groups, slots, work, kernel);
  }

  bool multiply_staged(double alpha, const Csr& a, const Array& x, double beta,
                       const Array& y) override {
    return multiply_by_tiles(backend_, alpha, a, x, beta, y);
  }

 private:
  cusparseHandle_t handle() { return backend_.context().sparse(); }

  // Never null, which would ask for a size.
  Buffer<char> space(std::size_t bytes) { return {backend_, static_cast<Index>(bytes) + 1}; }

  void make_room(Csr& c, Index entries) {
    c.columns = Array::vector(backend_, DataType::integer, entries);
    c.values = Array::vector(backend_, DataType::float64, entries);
  }

  CudaBackend& backend_;
};

}  // namespace

std::unique_ptr<SparseLibrary> make_sparse(CudaBackend& backend) {
  return std::make_unique<Cusparse>(backend);
}

}  // namespace gpublas::cuda
