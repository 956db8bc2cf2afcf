#include "core/threads.h"

#include <pthread.h>
#include <sched.h>
#include <strings.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

namespace gpublas {
namespace {

int forks = 0;
int chosen_threads = 0;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { ++forks; });

// The positive number in an environment variable, or `otherwise`.
long setting(const char* name, long otherwise) {
  const char* text = std::getenv(name);
  const long value = text == nullptr ? 0 : std::strtol(text, nullptr, 10);
  return value > 0 ? value : otherwise;
}

int default_threads() {
  long count = std::max(1U, std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
  for (const char* name : {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "SLURM_CPUS_PER_TASK"}) {
    count = std::min(count, setting(name, count));
  }
  const char* check = std::getenv("_R_CHECK_LIMIT_CORES_");
  if (check != nullptr && *check != '\0' && strcasecmp(check, "false") != 0) {
    count = std::min(count, 2L);
  }
  return static_cast<int>(count);
}

struct Job {
  Job(const std::function<void(Index)>& body, Index tasks) : task(body), count(tasks) {}

  void work() {
    for (Index i = next++; i < count; i = next++) {
      try {
        task(i);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
      ++done;
    }
  }

  const std::function<void(Index)>& task;
  const Index count;
  std::atomic<Index> next{0};
  std::atomic<Index> done{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
};

// The caller works too, and waits for tasks, never for threads; idle helpers sleep. OpenMP's
// barriers wait for every thread, which made a GPU fit twice as slow beside a threaded BLAS, whose
// own threads spin after each call.
class Helpers {
 public:
  void run(const std::shared_ptr<Job>& job, Index helpers) {
    for (; started_ < helpers; ++started_) std::thread([this] { serve(); }).detach();
    {
      const std::scoped_lock lock(mutex_);
      job_ = job;
      places_ = helpers;
    }
    wake_.notify_all();
    job->work();
    while (job->done < job->count) std::this_thread::yield();
  }

 private:
  [[noreturn]] void serve() {
    sigset_t all;  // R's signal handlers must run on R's thread
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    for (;;) take()->work();
  }

  std::shared_ptr<Job> take() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return places_ > 0; });
    --places_;
    return job_;
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::shared_ptr<Job> job_;
  Index places_ = 0;
  Index started_ = 0;
};

}  // namespace

int fork_depth() { return forks; }

int thread_count() {
  if (chosen_threads == 0) chosen_threads = default_threads();
  return forks == 0 ? chosen_threads : 1;
}

void set_thread_count(int count) { chosen_threads = count; }

void parallel_tasks(Index count, const std::function<void(Index)>& task) {
  const Index threads = std::min<Index>(count, thread_count());
  if (threads <= 1) {
    for (Index i = 0; i < count; ++i) task(i);
    return;
  }
  static auto* const helpers = new Helpers;  // never destroyed: its threads end with the process
  const auto job = std::make_shared<Job>(task, count);
  helpers->run(job, threads - 1);
  if (job->failure) std::rethrow_exception(job->failure);
}

void parallel_ranges(Index count, Index grain, const std::function<void(Index, Index)>& range) {
  parallel_tasks(ceil_div(count, grain),
                 [&](Index i) { range(i * grain, std::min(count, (i + 1) * grain)); });
}

}  // namespace gpublas
