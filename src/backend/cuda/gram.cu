// Decides whether the fused Gram kernel pays, runs it, and adds up its partial sums.
#include <cstdint>

#include "backend/cuda/backend.h"
#include "backend/cuda/gram_kernel.cuh"
#include "backend/cuda/launch.cuh"
#include "core/buffer.h"
#include "kernels/gram.h"

namespace gpublas::cuda {
namespace {

constexpr int kCopyBytes = 16;

// `team` adjacent threads, one or a warp, add up an entry.
template <typename T>
struct AddPartials {
  const PanelPair* pairs;
  const double* partials;
  int panel;
  int team;
  kernels::GramOutput<T> output;

  __device__ void operator()(Index thread, Index column) const {
    const int i = static_cast<int>(thread) / team;
    const int j = static_cast<int>(column);
    const int member = static_cast<int>(thread) % team;
    if (!output.needs(i, j)) return;
    const int down = i / panel;
    const int across = (static_cast<int>(output.c.cols) + panel - 1) / panel;
    const PanelPair& pair =
        pairs[(output.symmetric ? down * (down + 1) / 2 : down * across) + j / panel];
    double sum = 0;
    for (int warp = member % kGramWarps; warp < kGramWarps; warp += team) {
      const WarpTask& task = pair.warps[warp];
      const unsigned row = i - pair.row - task.row;
      const unsigned col = j - pair.col - task.col;
      if (task.upper == 0 || row >= kGramTile || col >= kGramTile) continue;
      const int leap = (team + kGramWarps - 1) / kGramWarps;
#pragma unroll 8
      for (Index block = member / kGramWarps; block < pair.blocks; block += leap) {
        sum += partials[((pair.first_block + block) * kGramWarps + warp) * kTileSums +
                        col * kGramTile + row];
      }
    }
    sum = sum_down(sum, team);
    if (member == 0) output.store(i, j, sum);
  }
};

template <typename T>
bool pays(const Gram<T>& job) {
  const Index widest = std::max(job.c.rows, job.c.cols);
  return job.depth() >= std::max(kLeastGramDepth, kLeastGramAspect * widest) &&
         widest <= (job.weighted()    ? kWidestWeightedGram
                    : job.symmetric() ? kWidestSymmetricGram
                                      : kWidestGeneralGram);
}

// Other cards have no FP64 tensor cores worth using, and PTX for an older one lacks the kernel.
bool can_run(const Context& context) {
  const cudaDeviceProp& card = context.properties();
  if (context.portable() || card.minor != 0 || (card.major != 9 && card.major != 10)) return false;
  cudaFuncAttributes compiled{};
  context.stream();
  check(cudaFuncGetAttributes(&compiled, gram_kernel<double, 1>));
  return compiled.ptxVersion >= 90;
}

template <typename T>
GramSource<T> source(MatrixView<const T> x, Trans trans) {
  return {x.data, trans == Trans::yes ? 1 : x.ld, trans == Trans::yes ? x.ld : 1};
}

template <typename T>
bool allows_wide_copies(const GramSource<T>& source) {
  return source.row_step == 1 && reinterpret_cast<std::uintptr_t>(source.data) % kCopyBytes == 0 &&
         source.column_step * kBytes<T> % kCopyBytes == 0;
}

}  // namespace

template <typename T>
bool fused_gram(CudaBackend& backend, const Gram<T>& job) {
  const Context& context = backend.context();
  if (!pays(job) || !can_run(context)) return false;
  GramArguments<T> arguments{source(job.x, job.trans),
                             source(job.y, job.trans),
                             {job.w.data, job.w.stride, 0},
                             job.centres,
                             job.depth()};
  const bool wide = allows_wide_copies(arguments.x) && allows_wide_copies(arguments.y) &&
                    allows_wide_copies(arguments.w);
  const auto kernel = wide ? gram_kernel<T, kCopyBytes / sizeof(T)> : gram_kernel<T, 1>;

  const cudaDeviceProp& card = context.properties();
  const Index room = std::min<Index>(card.sharedMemPerBlockOptin,
                                     wide ? kGramSharedBytes : kNarrowGramSharedBytes);
  const int stage_bytes = room / kGramStages / kKiB * kKiB;
  arguments.stage_elements = stage_bytes / kBytes<T>;
  // A chunk has no more rows than the block copies at once. Where columns are adjacent in memory,
  // it has few enough to leave a sector's worth of threads for each row.
  const bool across = job.trans == Trans::no && job.c.rows > kStepRows;
  const int chunk_rows =
      wide ? kGramThreads * kCopyBytes / kBytes<T> : kGramThreads / (across ? 4 : 1);
  const GramPlan plan = plan_gram(
      {static_cast<int>(job.c.rows), static_cast<int>(job.c.cols), job.depth(), job.symmetric()},
      {card.multiProcessorCount, arguments.stage_elements, chunk_rows});
  const Index partial_count = length(plan.blocks) * kGramWarps * kTileSums;
  if (backend.memory().spare() / 2 < partial_count * kBytes<double>) return false;

  const Buffer<PanelPair> pairs(backend, plan.pairs);
  const Buffer<BlockTask> blocks(backend, plan.blocks);
  const Buffer<double> partials(backend, partial_count);
  arguments.pairs = pairs.data();
  arguments.blocks = blocks.data();
  arguments.partials = partials.data();
  const int shared_bytes = kGramStages * stage_bytes;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  kernel<<<blocks.size(), kGramThreads, shared_bytes, context.stream()>>>(arguments);
  check(cudaGetLastError());

  const int team = plan.pairs.front().blocks >= kWarp / 2 ? kWarp : 1;
  launch(
      context, job.c.rows * team, job.c.cols,
      AddPartials<T>{pairs.data(), partials.data(), plan.panel, team, kernels::gram_output(job)});
  return true;
}

template bool fused_gram(CudaBackend&, const Gram<double>&);
template bool fused_gram(CudaBackend&, const Gram<float>&);

}  // namespace gpublas::cuda
