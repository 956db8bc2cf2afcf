// Products of a sparse matrix that uses each row of x many times.
//
// A block holds a tile of x in shared memory: some of its rows, each as 1 to 8 chunks of 16 bytes.
// A team sums the part of a sparse row that falls in the tile, with an entry for each member. The
// members start on different chunks, so that whichever rows they read lie in different banks.
#include "backend/cuda/backend.h"
#include "backend/cuda/lanes.cuh"
#include "backend/cuda/launch.cuh"
#include "kernels/sparse_layout.h"

namespace gpublas::cuda {
namespace {

constexpr int kChunkSize = 16;

// Only a single column has chunks of one value.
template <typename T, int kValues>
struct alignas(kValues * sizeof(T)) ChunkOf {
  T values[kValues];
};

// The first entry of each row in each tile, and then the rows' ends.
struct FindParts {
  CsrView<const double> pattern;
  Index side;
  MatrixView<int> starts;

  __device__ void operator()(Index row, Index tile) const {
    const int first = static_cast<int>(min(tile * side, Index{INT_MAX}));
    starts(row, tile) = kernels::first_at_least(pattern.col_indices, pattern.row(row).first,
                                                pattern.row(row).stop, first);
  }
};

template <typename T>
struct TileJob {
  MatrixView<const int> starts;
  CsrView<const T> a;
  int side;  // rows of x in a tile
  int team;
  MatrixView<const T> x;
  kernels::ProductOutput<T> output;  // the partials have x's columns for each tile, if several
};

template <int kChunks, int kValues, typename T>
__global__ void __launch_bounds__(kTileThreads, 1) tile_kernel(const TileJob<T> job, int tiles) {
  using Chunk = ChunkOf<T, kValues>;
  constexpr int kTileBatch = std::min(int{kLongestTileBatch}, kTileLoads / kChunks);
  constexpr int kWidth = kChunks * kValues;
  extern __shared__ int4 tile_memory[];
  const int tile = blockIdx.x % tiles;
  const int base = tile * job.side;
  const int staged = min(Index{job.side}, job.x.rows - base) * kWidth;
#pragma unroll 4
  for (int k = threadIdx.x; k < staged; k += kTileThreads) {
    reinterpret_cast<T*>(tile_memory)[k] =
        k % kWidth < job.x.cols ? job.x(base + k / kWidth, k % kWidth) : 0;
  }
  __syncthreads();

  const auto* chunks = reinterpret_cast<const Chunk*>(tile_memory);
  const Lanes team(job.team, nullptr);
  const int teams = kTileThreads / team.size;
  const Index stride = Index{gridDim.x / tiles} * teams;
  Index row = Index{blockIdx.x / tiles} * teams + team.number();
  const auto part = [&](Index i) {
    return i < job.starts.rows
               ? uint2{unsigned(job.starts(i, tile)), unsigned(job.starts(i, tile + 1))}
               : uint2{};
  };
  // A whole warp stays in the loop, which makes its shuffles quick.
  for (uint2 next = part(row); __any_sync(kWholeWarp, row < job.starts.rows); row += stride) {
    const uint2 own = next;
    next = part(row + stride);
    Chunk sums[kChunks] = {};  // sums[c] is of chunk c ^ rank
    for (unsigned k = own.x + team.rank; k < own.y; k += kTileBatch * team.size) {
      int places[kTileBatch];
      T factors[kTileBatch];
#pragma unroll
      for (int b = 0; b < kTileBatch; ++b) {
        const unsigned entry = k + b * team.size;
        places[b] = entry < own.y ? __ldg(job.a.col_indices + entry) : -1;
        factors[b] = entry < own.y ? __ldg(job.a.values + entry) : 0;
      }
#pragma unroll
      for (int b = 0; b < kTileBatch; ++b) {
        if (places[b] < 0) break;
        const int first = (places[b] - base) * kChunks + team.rank % kChunks;
#pragma unroll
        for (int c = 0; c < kChunks; ++c) {
          const Chunk found = chunks[first ^ c];
          for (int v = 0; v < kValues; ++v) sums[c].values[v] += factors[b] * found.values[v];
        }
      }
    }
#pragma unroll
    for (int v = 0; v < kValues; ++v) {
      T sum = sums[0].values[v];
#pragma unroll
      for (int c = 1; c < kChunks; ++c) sum += __shfl_xor_sync(kWholeWarp, sums[c].values[v], c);
      for (int step = kChunks; step < team.size; step *= 2) {
        sum += __shfl_xor_sync(kWholeWarp, sum, step);
      }
      const int j = team.rank * kValues + v;
      if (j >= job.x.cols || row >= job.starts.rows) continue;
      if (tiles == 1) {
        job.output.finish(row, j, sum);
      } else {
        job.output.partials(row, tile * job.x.cols + j) = sum;
      }
    }
  }
}

template <typename T>
struct JoinTiles {
  kernels::ProductOutput<T> output;
  Index tiles;

  __device__ void operator()(Index row, Index j) const {
    T sum = 0;
#pragma unroll 8
    for (Index tile = 0; tile < tiles; ++tile)
      sum += output.partials(row, tile * output.y.cols + j);
    output.finish(row, j, sum);
  }
};

struct Tiling {
  Index width;  // columns of x
  Index tiles;
  Index side;
  Index part;  // the mean number of a row's entries in a tile

  Tiling(const cudaDeviceProp& card, const Csr& a, Index columns)
      : width(columns),
        tiles(
            ceil_div(a.cols, card.sharedMemPerBlockOptin / (width * element_bytes(a.values.type)))),
        side(ceil_div(a.cols, tiles)),
        part(a.entries() / (a.rows * tiles)) {}

  bool pays(const cudaDeviceProp& card, const Csr& a) const {
    const Index blocks = std::max<Index>(tiles, card.multiProcessorCount);
    return a.entries() >= kGathersPerStagedValue * blocks * side &&
           (tiles == 1 || part >= kShortestTilePart);
  }
};

// The narrowest tiles that hold these columns, or else the widest that the rows can fill.
Tiling tiling_for(const cudaDeviceProp& card, const Csr& a, Index columns) {
  const Index chunk = kChunkSize / element_bytes(a.values.type);
  const Tiling wide(card, a, kMostTileChunks * chunk);
  if (columns > kMostTileChunks / 2 * chunk && (wide.tiles == 1 || wide.part >= kShortestWidePart))
    return wide;
  return {card, a,
          columns == 1 ? 1
                       : chunk * (columns <= chunk       ? 1
                                  : columns <= 2 * chunk ? 2
                                                         : 4)};
}

// Leaves any last columns that narrower tiles hold. Returns how many it has done.
template <typename T>
Index multiply_panels(CudaBackend& backend, T alpha, const Csr& a, MatrixView<const T> x, T beta,
                      MatrixView<T> y) {
  constexpr int kValues = kChunkSize / sizeof(T);
  const Context& context = backend.context();
  const Tiling tiling = tiling_for(context.properties(), a, y.cols);
  const auto [width, tiles, side, part] = tiling;
  const Matrix<int> found(backend, tiles > 1 ? a.rows : 0, tiles + 1);
  const Matrix<T> partials(backend, found.rows(), tiles * std::min(width, y.cols));
  launch(context, found.rows(), found.cols(), FindParts{a.view(), side, found.view()});
  const MatrixView<int> starts =
      tiles > 1 ? found.view() : MatrixView<int>{a.offsets.data<int>(), a.rows, 2, 1};

  const int chunks = width / kValues;
  const auto start = width == 1    ? tile_kernel<1, 1, T>
                     : chunks == 1 ? tile_kernel<1, kValues, T>
                     : chunks == 2 ? tile_kernel<2, kValues, T>
                     : chunks == 4 ? tile_kernel<4, kValues, T>
                                   : tile_kernel<8, kValues, T>;
  const int team = std::max(chunks, backend.team_within(part / kTileShare));
  const Index bytes = side * width * kBytes<T>;
  check(cudaFuncSetAttribute(start, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const Index blocks = (tiles > 1 ? kTileWaves : 1) * context.properties().multiProcessorCount;
  const Index shares =
      std::max<Index>(1, std::min(blocks / tiles, a.entries() / (kGathersPerStagedValue * a.cols)));
  Index done = 0;
  do {
    const Index count = std::min(width, y.cols - done);
    const kernels::ProductOutput<T> output{alpha, beta, y.col_range(done, count), partials.view()};
    start<<<shares * tiles, kTileThreads, bytes, context.stream()>>>(
        {starts, a.view<T>(), static_cast<int>(side), team, x.col_range(done, count), output},
        tiles);
    check(cudaGetLastError());
    if (tiles > 1) launch(context, a.rows, count, JoinTiles<T>{output, tiles});
    done += count;
  } while (y.cols - done > width / 2);
  return done;
}

template <typename T>
void multiply_in(CudaBackend& backend, T alpha, const Csr& a, MatrixView<const T> x, T beta,
                 MatrixView<T> y) {
  for (Index done = 0; done < y.cols;) {
    done += multiply_panels<T>(backend, alpha, a, x.col_range(done, y.cols - done), beta,
                               y.col_range(done, y.cols - done));
  }
}

}  // namespace

bool multiply_by_tiles(CudaBackend& backend, double alpha, const Csr& a, const Array& x,
                       double beta, const Array& y) {
  const cudaDeviceProp& card = backend.context().properties();
  const Tiling tiling = tiling_for(card, a, y.cols);
  const bool suits_packing =
      y.cols == 1 && (tiling.tiles < kFewestVectorTiles || tiling.part < kShortestWidePart);
  if (suits_packing || !tiling.pays(card, a)) return false;
  with_real(y.type, [&]<typename T>(T) {
    multiply_in<T>(backend, alpha, a, x.view<T>(), beta, y.view<T>());
  });
  return true;
}

}  // namespace gpublas::cuda
