#include "backend/cpu/backend.h"

#include <cstring>
#include <utility>

#include "backend/cpu/blas.h"
#include "backend/cpu/heap.h"
#include "backend/cpu/policy.h"
#include "core/threads.h"

namespace gpublas::cpu {
namespace {

void copy_bytes(const void* from, void* to, Index bytes) {
  parallel_ranges(bytes, kCopyGrainBytes, [&](Index first, Index end) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                end - first);
  });
}

class CpuBackend final : public Backend {
 public:
  std::string place() const override { return "cpu"; }
  bool is_host() const override { return true; }
  Backend& host() override { return *this; }
  Tuning tuning() const override {
    return {kTileBytes, 1, 0, kLeastShare, 0, kLargestBatched, kLongestPiece};
  }
  Memory& memory() override { return memory_; }

  void upload(const void* host, void* data, Index bytes) override { copy_bytes(host, data, bytes); }
  void download(const void* data, void* host, Index bytes) override {
    copy_bytes(data, host, bytes);
  }
  void synchronize() override {}

  void for_each(Index rows, Index cols, const MapKernel& kernel) override {
    cpu::for_each(rows, cols, kernel);
  }
  void for_teams(Index rows, Index cols, Teams teams, const TeamKernel& kernel) override {
    cpu::for_teams(rows, cols, teams, kernel);
  }
  Sums reduce(Index count, const SumKernel& kernel) override { return cpu::reduce(count, kernel); }

  Solver& solver() override { return cpu::solver(); }
  SparseLibrary& sparse() override { return sparse_library(); }
  Compiler& compiler() override { return interpreter(); }

  std::unique_ptr<CellProducts> cell_products(std::vector<TermLayout> terms,
                                              const std::vector<TermPair>& pairs,
                                              Index /*cache_bytes*/) override {
    return cpu::cell_products(std::move(terms), pairs);
  }

 private:
  Blas<double>& blas_double() override { return blas_double_; }
  Blas<float>& blas_float() override { return blas_float_; }

  Level3<double> blas_double_;
  Level3<float> blas_float_;
  HeapAllocator allocator_;
  Memory memory_{allocator_};
};

}  // namespace

Backend& backend() {
  static auto* const instance = new CpuBackend;  // never destroyed: finalizers may run at exit
  return *instance;
}

}  // namespace gpublas::cpu
