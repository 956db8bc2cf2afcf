// Loads and launches what NVRTC has compiled.
#include <cuda.h>
#include <dlfcn.h>
#include <gpublas/internal/fused.h>

#include <map>

#include "backend/cuda/backend.h"
#include "backend/cuda/nvrtc.h"
#include "core/error.h"

namespace gpublas::cuda {
namespace {

// Before 12.8 the runtime cannot load code. Linking to the driver would keep the package from
// loading where there is none.
template <typename Function>
struct DriverCall {
  Function* function;

  explicit DriverCall(const char* name)
      : function(reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name))) {
    if (function == nullptr) fail(Fault::device, "The CUDA driver has no ", name, ".");
  }

  // The driver numbers its errors as the runtime does.
  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    check(static_cast<cudaError_t>(function(arguments...)));
  }
};

#define GPUBLAS_DRIVER(name) static const DriverCall<decltype(::name)> name(#name)

struct Loaded {
  CUfunction function;
  int most_threads;
  int own_shared_bytes;
};

// All that the source of a job depends on.
std::vector<std::uint64_t> shape_of(const FusedJob& job) {
  std::vector<std::uint64_t> key;
  const auto add = [&](auto... words) { (key.push_back(static_cast<std::uint64_t>(words)), ...); };
  add(job.type, job.reduction ? static_cast<int>(job.reduction->combine) : -1, job.steps.size());
  for (const auto& [kind, code, inputs, constant] : job.steps) {
    add(kind, code, inputs[0], inputs[1], inputs[2], kernels::same_bits<std::uint64_t>(constant));
  }
  for (const FusedOperand& x : job.operands) {
    add(x.is_number(), x.values.type, x.values.rows == job.count, x.values.rows == 1);
  }
  return key;
}

class Nvrtc final : public Compiler {
 public:
  explicit Nvrtc(CudaBackend& backend) : backend_(backend) {}

  Array run(const FusedJob& job, const std::string& headers) override {
    const Loaded*& kernel = fused_[shape_of(job)];
    if (kernel == nullptr) kernel = &load(compile(fused_source(job, headers), capability(), false));
    std::vector<fused::Operand> operands;
    operands.reserve(job.operands.size());
    for (const FusedOperand& x : job.operands) {
      operands.push_back(
          {x.is_number() ? nullptr : x.values.first_byte(), x.values.rows, x.number});
    }
    Index count = job.count;
    const Index blocks =
        std::min(ceil_div(count, Index{fused::kThreads} * fused::kTaken),
                 job.reduction ? kFusedBlocksPerProcessor * card().multiProcessorCount : INT_MAX);
    Array result = Array::vector(backend_, job.type, job.reduction ? blocks : count);
    void* output = result.first_byte();
    std::vector<void*> parameters{operands.data(), &count, static_cast<void*>(&output)};
    start(*kernel, {{blocks, 1, 1}, {fused::kThreads, 1, 1}, 0, std::move(parameters)});
    return result;
  }

  void launch(const KernelSource& source, const Launch& shape) override {
    const Loaded& kernel = load(compile(source, capability(), true));
    const auto at_most = [](const char* name, Index found, Index most, const char* unit) {
      if (found <= most) return;
      fail(Fault::argument, "`", name, "` has ", found, " ", unit, ", and ", most, " is the most.");
    };
    for (int k = 0; k < 3; ++k) {
      at_most("grid", shape.grid[k], card().maxGridSize[k], "blocks along one side");
      at_most("block", shape.block[k], card().maxThreadsDim[k], "threads along one side");
    }
    const auto [x, y, z] = shape.block;
    at_most("block", x * y * z, kernel.most_threads, "threads");
    at_most("shared", shape.shared_bytes,
            static_cast<Index>(card().sharedMemPerBlockOptin) - kernel.own_shared_bytes, "bytes");
    if (shape.shared_bytes > 0) {
      GPUBLAS_DRIVER(cuFuncSetAttribute);
      cuFuncSetAttribute(kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                         shape.shared_bytes);
    }
    if (std::count(shape.grid.begin(), shape.grid.end(), 0) == 0) start(kernel, shape);
  }

  void* stream() override { return backend_.context().stream(); }

  int capability() override { return 10 * card().major + card().minor; }

 private:
  const cudaDeviceProp& card() { return backend_.context().properties(); }

  // Modules stay loaded until the process ends.
  const Loaded& load(const Compiled& compiled) {
    backend_.context().stream_ahead();
    const auto found = loaded_.find(&compiled);
    if (found != loaded_.end()) return found->second;
    GPUBLAS_DRIVER(cuModuleLoadData);
    GPUBLAS_DRIVER(cuModuleGetFunction);
    GPUBLAS_DRIVER(cuFuncGetAttribute);
    CUmodule module = nullptr;
    Loaded kernel{};
    cuModuleLoadData(&module, compiled.image.data());
    cuModuleGetFunction(&kernel.function, module, compiled.symbol.c_str());
    cuFuncGetAttribute(&kernel.most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                       kernel.function);
    cuFuncGetAttribute(&kernel.own_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                       kernel.function);
    return loaded_[&compiled] = kernel;
  }

  void start(const Loaded& kernel, Launch shape) {
    GPUBLAS_DRIVER(cuLaunchKernel);
    cuLaunchKernel(kernel.function, shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0],
                   shape.block[1], shape.block[2], shape.shared_bytes, backend_.context().stream(),
                   shape.arguments.data(), nullptr);
  }

  CudaBackend& backend_;
  std::map<const Compiled*, Loaded> loaded_;
  std::map<std::vector<std::uint64_t>, const Loaded*> fused_;
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(CudaBackend& backend) {
  return std::make_unique<Nvrtc>(backend);
}

}  // namespace gpublas::cuda
