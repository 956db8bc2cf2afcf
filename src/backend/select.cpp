#include "backend/select.h"

#include <map>

#include "backend/cpu/backend.h"
#include "build_config.h"
#include "core/error.h"
#include "core/threads.h"
#if GPUBLAS_HAS_CUDA
#include "backend/cuda/discovery.h"
#include "backend/cuda/nvrtc.h"
#endif

namespace gpublas {
namespace {

#if !GPUBLAS_HAS_CUDA
namespace cuda {
bool present() { return false; }
int device_count() { return 0; }
void describe(RuntimeInfo& /*info*/) {}
struct Compiled {
  std::vector<int> parameters;
};
Compiled compile(const KernelSource& /*source*/, int /*capability*/, bool /*contracts*/) {
  return {};
}
Backend* open(int /*device*/) {
  fail(Fault::device, "gpublas was ", GPUBLAS_BUILD,
       ". To use a GPU, install the CUDA toolkit and reinstall gpublas with "
       "`R CMD INSTALL --configure-args=--with-cuda`.");
}
}  // namespace cuda
#endif

struct Attempt {
  Backend* backend = nullptr;
  std::string failure;
};

Choice choice = Choice::automatic;
int device = 0;
std::map<int, Attempt> attempts;
int depth_of_first_attempt = 0;
std::string fallback_warning;

bool forked_after_cuda() { return !attempts.empty() && fork_depth() != depth_of_first_attempt; }

const Attempt& attempt_gpu() {
  static const Attempt forked{
      nullptr, "CUDA cannot be used in a process that was forked after its parent started CUDA."};
  if (attempts.empty()) depth_of_first_attempt = fork_depth();
  if (forked_after_cuda()) return forked;
  const auto [entry, is_new] = attempts.try_emplace(device);
  if (is_new) {
    try {
      entry->second.backend = cuda::open(device);
    } catch (const Error& error) {
      entry->second.failure = error.what();
      if (choice == Choice::automatic && cuda::present()) fallback_warning = error.what();
    }
  }
  return entry->second;
}

}  // namespace

Backend& cpu_backend() { return cpu::backend(); }

Backend& current_backend() {
  if (choice == Choice::cpu) return cpu_backend();
  const Attempt& attempt = attempt_gpu();
  if (attempt.backend != nullptr) return *attempt.backend;
  if (choice == Choice::automatic) return cpu_backend();
  fail(Fault::device, "The \"cuda\" back end is not available. ", attempt.failure);
}

RuntimeInfo runtime_info() {
  RuntimeInfo info{false, "The CPU was asked for.", GPUBLAS_BUILD, {}, {}};
  if (choice == Choice::cpu && attempts.empty()) return info;
  if (choice != Choice::cpu) {
    const Attempt& attempt = attempt_gpu();
    info.on_gpu = attempt.backend != nullptr;
    info.reason = info.on_gpu ? "A usable GPU was found." : attempt.failure;
  }
  if (!forked_after_cuda()) cuda::describe(info);
  return info;
}

Choice backend_choice() { return choice; }
void choose_backend(Choice value) { choice = value; }
void choose_device(int index) { device = index; }
int chosen_device() { return device; }

int visible_devices() {
  attempt_gpu();
  return forked_after_cuda() ? 0 : cuda::device_count();
}

bool can_compile() { return GPUBLAS_HAS_CUDA != 0; }

std::vector<int> kernel_parameters(const KernelSource& source, int capability) {
  return cuda::compile(source, capability, true).parameters;
}

void synchronize_all() {
  if (forked_after_cuda()) return;
  for (const auto& [index, attempt] : attempts) {
    if (attempt.backend != nullptr) attempt.backend->synchronize();
  }
}

std::string take_fallback_warning() { return std::exchange(fallback_warning, {}); }

}  // namespace gpublas
