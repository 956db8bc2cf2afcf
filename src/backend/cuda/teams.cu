// Compiles the team kernels of kernels/catalogue.h for the device.
#include "backend/cuda/backend.h"
#include "backend/cuda/lanes.cuh"
#include "backend/cuda/queued.h"
#include "core/buffer.h"
#include "kernels/catalogue.h"

namespace gpublas::cuda {
namespace {

// Shuffles are much quicker where the compiler knows that a whole warp takes part. Scratch space is
// shared memory, unless it has to be spilled.
enum class Form { any_size, whole_warp, spilled };

template <Form kForm, typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    teams_kernel(const Kernel kernel, Index rows, Index count, int size, int scratch,
                 double* spilled) {
  extern __shared__ double shared[];
  Lanes team(kForm == Form::whole_warp ? kWarp : size, nullptr);
  const Index in_block = blockDim.x / team.size;
  const Index first = blockIdx.x * in_block + team.number();
  team.scratch =
      kForm == Form::spilled ? spilled + first * scratch : shared + team.number() * scratch;
  for (Index k = first; k < count; k += gridDim.x * in_block) {
    const Index j = k / rows;
    kernel(team, k - j * rows, k - j * rows + 1, j);
  }
}

template <typename Kernel>
concept HasScratch = requires { &Kernel::scratch; };

template <typename Kernel>
void launch_teams(CudaBackend& backend, Index rows, Index cols, Teams teams, const Kernel& kernel) {
  Context& context = backend.context();
  const Index count = rows * cols;
  const Index warp_bytes = teams.scratch * kBytes<double> * (kWarp / teams.size);
  const Index warps =
      std::clamp<Index>(kTeamSharedBytes / (warp_bytes + 1), 1, kBlockThreads / kWarp);
  const Index blocks = ceil_div(count * teams.size, warps * kWarp);
  if constexpr (Queued::position<Kernel>() >= 0) {
    if (!context.portable() && count * teams.size <= kQueueThreads &&
        teams.work <= kQueuedShare * teams.size) {
      enqueue(context, rows, cols, kernel, teams.size);
      return;
    }
  } else if constexpr (HasScratch<Kernel>) {
    if (warp_bytes > kTeamSharedBytes) {
      const Index busy = std::min(blocks, ceil_div(backend.work_bytes(), warp_bytes));
      const Buffer<double> spilled(backend, busy * warp_bytes / kBytes<double>);
      teams_kernel<Form::spilled><<<busy, kWarp, 0, context.stream()>>>(
          kernel, rows, count, teams.size, teams.scratch, spilled.data());
      return check(cudaGetLastError());
    }
  }
  const auto start = teams.size == kWarp ? teams_kernel<Form::whole_warp, Kernel>
                                         : teams_kernel<Form::any_size, Kernel>;
  start<<<blocks, warps * kWarp, warps * warp_bytes, context.stream()>>>(
      kernel, rows, count, teams.size, teams.scratch, nullptr);
  check(cudaGetLastError());
}

}  // namespace

void CudaBackend::for_teams(Index rows, Index cols, Teams teams, const TeamKernel& kernel) {
  if (rows * cols == 0) return;
  std::visit([&](const auto& body) { launch_teams(*this, rows, cols, teams, body); }, kernel.any);
}

}  // namespace gpublas::cuda
