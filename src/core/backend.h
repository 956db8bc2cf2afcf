// The primitives that algorithms are written against. Pointers are the back end's own unless
// named `host`. Work may be queued: it runs in order, and whatever returns a value waits for it.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "core/blas.h"
#include "core/cell_products.h"
#include "core/memory.h"
#include "core/solver.h"

namespace gpublas {

struct MapKernel;  // kernels/catalogue.h lists all three kinds
struct TeamKernel;
struct SumKernel;
class SparseLibrary;
class Compiler;
using Sums = std::array<double, 6>;

struct Tuning {
  Index tile_bytes;       // work space for one block of a job that is done in blocks
  int team;               // how many threads may share one row, so that their accesses coalesce
  Index narrowest_syrk;   // for a smaller result gemm is faster, though it does twice the work
  Index least_share;      // the fewest elements of a reduction that are worth a thread
  Index host_elements;    // a factorisation of no more than this is quicker on the host
  Index largest_batched;  // the greatest order at which a team for each matrix beats library calls
  int longest_piece;      // of a sparse row, for one thread
};

struct Teams {
  int size;           // a power of two, and at most Tuning::team
  Index work;         // about how many steps one item takes
  Index scratch = 0;  // doubles for each team
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string place() const = 0;  // "cpu", "cuda:1", ...
  virtual bool is_host() const = 0;
  virtual Backend& host() = 0;
  virtual Tuning tuning() const = 0;
  virtual Memory& memory() = 0;

  // The work space for this many blocks of a job: less than the tuned size where memory is short.
  Index work_bytes(Index blocks = 1) {
    return std::clamp(memory().spare() / 8, 4 * kKiB, blocks * tuning().tile_bytes);
  }

  // The largest team that has this many members or fewer.
  int team_within(Index members) const {
    int size = tuning().team;
    while (size > 1 && size > members) size /= 2;
    return size;
  }

  virtual void upload(const void* host, void* data, Index bytes) = 0;
  virtual void download(const void* data, void* host, Index bytes) = 0;
  virtual void synchronize() = 0;

  // Work that streams through two sets of buffers is done in stages. An upload ahead runs beside
  // the work of this stage and the last one, so none of that work may use `data`.
  virtual void next_stage() {}
  virtual void upload_ahead(const void* host, void* data, Index bytes) {
    upload(host, data, bytes);
  }

  // Calls kernel(i, j) for all i < rows and j < cols. Neighbours in i run together.
  virtual void for_each(Index rows, Index cols, const MapKernel& kernel) = 0;
  // Gives each (i, j) to a team; see kernels/team.h.
  virtual void for_teams(Index rows, Index cols, Teams teams, const TeamKernel& kernel) = 0;
  // Adds kernel(i) over i < count, in an order that is the same in every run.
  virtual Sums reduce(Index count, const SumKernel& kernel) = 0;

  template <typename T>
  Blas<T>& blas() {
    if constexpr (std::is_same_v<T, float>) {
      return blas_float();
    } else {
      return blas_double();
    }
  }

  virtual Solver& solver() = 0;
  virtual SparseLibrary& sparse() = 0;
  virtual Compiler& compiler() = 0;

  // It may keep `cache_bytes` of what it learns about the rows.
  virtual std::unique_ptr<CellProducts> cell_products(std::vector<TermLayout> terms,
                                                      const std::vector<TermPair>& pairs,
                                                      Index cache_bytes) = 0;

 private:
  virtual Blas<double>& blas_double() = 0;
  virtual Blas<float>& blas_float() = 0;
};

}  // namespace gpublas
