// Chooses the back end for new objects. Back ends live until the process ends.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/backend.h"
#include "core/compiler.h"

namespace gpublas {

enum class Choice { automatic, cpu, cuda };

struct DeviceInfo {
  std::string name;
  std::string capability;
  Index memory;
};

struct RuntimeInfo {
  bool on_gpu;
  std::string reason;  // why the current back end is the current one
  std::string build;
  std::vector<DeviceInfo> devices;
  std::vector<std::pair<std::string, std::string>> versions;
};

Backend& cpu_backend();
Backend& current_backend();
RuntimeInfo runtime_info();

Choice backend_choice();
// Neither touches CUDA: a choice that cannot be met fails in current_backend().
void choose_backend(Choice value);
void choose_device(int index);
int chosen_device();
int visible_devices();

// Whether this is a CUDA build. Only then does kernel_parameters() compile the kernel, which needs
// no GPU, and return the codes of gpublas/internal/signature.h.
bool can_compile();
std::vector<int> kernel_parameters(const KernelSource& source, int capability);

// Waits for every back end that this process has started.
void synchronize_all();

// Why a visible GPU was passed over, once; otherwise empty.
std::string take_fallback_warning();

}  // namespace gpublas
