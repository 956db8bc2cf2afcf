// The CUDA back end for one device.
#pragma once

#include "backend/cuda/context.h"
#include "backend/cuda/pool.h"
#include "backend/cuda/transfer.h"
#include "core/compiler.h"
#include "core/sparse_library.h"

namespace gpublas::cuda {

class CudaBackend;

template <typename T>
std::unique_ptr<Blas<T>> make_blas(CudaBackend& backend);
std::unique_ptr<Solver> make_solver(CudaBackend& backend);
std::unique_ptr<SparseLibrary> make_sparse(CudaBackend& backend);
std::unique_ptr<Compiler> make_compiler(CudaBackend& backend);
void run_product(const Context& context, Index groups, Index slots, Index work,
                 const ProductKernel& kernel);
bool multiply_by_tiles(CudaBackend& backend, double alpha, const Csr& a, const Array& x,
                       double beta, const Array& y);

// Our own kernels among the BLAS; see core/blas.h.
template <typename T>
Index find_extreme(CudaBackend& backend, Extreme extreme, VectorView<const T> x);
template <typename T>
bool fused_gram(CudaBackend& backend, const Gram<T>& job);

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int device);

  Context& context() { return context_; }

  std::string place() const override;
  bool is_host() const override { return false; }
  Backend& host() override;
  Tuning tuning() const override;
  Memory& memory() override { return memory_; }

  void upload(const void* host, void* data, Index bytes) override;
  void download(const void* data, void* host, Index bytes) override;
  void synchronize() override;
  void next_stage() override { transfers_.next_stage(); }
  void upload_ahead(const void* host, void* data, Index bytes) override {
    transfers_.upload_ahead(host, data, bytes);
  }

  void for_each(Index rows, Index cols, const MapKernel& kernel) override;
  void for_teams(Index rows, Index cols, Teams teams, const TeamKernel& kernel) override;
  Sums reduce(Index count, const SumKernel& kernel) override;

  Solver& solver() override { return *solver_; }
  SparseLibrary& sparse() override { return *sparse_; }
  Compiler& compiler() override { return *compiler_; }

  std::unique_ptr<CellProducts> cell_products(std::vector<TermLayout> terms,
                                              const std::vector<TermPair>& pairs,
                                              Index cache_bytes) override;

 private:
  Blas<double>& blas_double() override { return *blas_double_; }
  Blas<float>& blas_float() override { return *blas_float_; }

  Context context_;
  Pool pool_{context_};
  Memory memory_{pool_};
  Transfers transfers_{context_};
  std::unique_ptr<Blas<double>> blas_double_ = make_blas<double>(*this);
  std::unique_ptr<Blas<float>> blas_float_ = make_blas<float>(*this);
  std::unique_ptr<Solver> solver_ = make_solver(*this);
  std::unique_ptr<SparseLibrary> sparse_ = make_sparse(*this);
  std::unique_ptr<Compiler> compiler_ = make_compiler(*this);
};

}  // namespace gpublas::cuda
