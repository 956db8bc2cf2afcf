#include "core/threads.h"

#include <pthread.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>

namespace gpublas {
namespace {

int forks = 0;
int chosen_threads = 0;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { ++forks; });

#ifdef _OPENMP
int default_threads() {
  long count = omp_get_max_threads();  // the affinity mask, or OMP_NUM_THREADS
  if (const char* slurm = std::getenv("SLURM_CPUS_PER_TASK")) {
    const long granted = std::strtol(slurm, nullptr, 10);
    if (granted > 0) count = std::min(count, granted);
  }
  const char* check = std::getenv("_R_CHECK_LIMIT_CORES_");
  if (check != nullptr && *check != '\0' && strcasecmp(check, "false") != 0) {
    count = std::min(count, 2L);
  }
  return static_cast<int>(count);
}
#endif

}  // namespace

int fork_depth() { return forks; }

int thread_count() {
#ifdef _OPENMP
  if (chosen_threads == 0) chosen_threads = default_threads();
  if (forks == 0) return std::min(chosen_threads, omp_get_thread_limit());
#endif
  return 1;
}

void set_thread_count(int count) { chosen_threads = count; }

void parallel_tasks(Index count, const std::function<void(Index)>& task) {
#ifdef _OPENMP
  if (count > 1 && thread_count() > 1) {
    std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(thread_count())
    for (Index i = 0; i < count; ++i) {
      try {
        task(i);
      } catch (...) {
#pragma omp critical(gpublas_failure)
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
    return;
  }
#endif
  for (Index i = 0; i < count; ++i) task(i);
}

void parallel_ranges(Index count, Index grain, const std::function<void(Index, Index)>& range) {
  parallel_tasks(ceil_div(count, grain),
                 [&](Index i) { range(i * grain, std::min(count, (i + 1) * grain)); });
}

}  // namespace gpublas
