#include "backend/cuda/discovery.h"

#include "backend/cuda/backend.h"
#include "core/buffer.h"
#include "core/error.h"
#include "kernels/catalogue.h"

namespace gpublas::cuda {
namespace {

int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

std::string cuda_version(int code) { return join(code / 1000, ".", code % 1000 / 10); }

template <typename Property>
std::string library_version(Property property) {
  int major = 0;
  int minor = 0;
  check(property(MAJOR_VERSION, &major));
  check(property(MINOR_VERSION, &minor));
  return join(major, ".", minor);
}

}  // namespace

bool present() {
  int count = 0;
  return driver_version() != 0 && cudaGetDeviceCount(&count) != cudaErrorNoDevice;
}

int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

Backend* open(int device) {
  if (driver_version() == 0) fail(Fault::device, "No NVIDIA driver was found.");
  if (!present()) fail(Fault::device, "No GPU is visible to this process.");
  int count = 0;
  check(cudaGetDeviceCount(&count));
  if (device >= count) fail(Fault::device, "There is no GPU ", device + 1, ": found ", count, ".");

  auto backend = std::make_unique<CudaBackend>(device);
  {
    const Matrix<double> probe(*backend, 1, 1);
    backend->for_each(1, 1, kernels::Fill<double>{probe.view(), 0});
    backend->synchronize();
  }
  return backend.release();
}

void describe(RuntimeInfo& info) {
  info.versions = {{"cuda", cuda_version(CUDART_VERSION)},
                   {"cublas", library_version(cublasGetProperty)},
                   {"cusolver", library_version(cusolverGetProperty)}};
  if (driver_version() != 0) info.versions.emplace_back("driver", cuda_version(driver_version()));
  for (int device = 0; device < device_count(); ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device));
    info.devices.push_back({properties.name, join(properties.major, ".", properties.minor),
                            static_cast<Index>(properties.totalGlobalMem)});
  }
}

}  // namespace gpublas::cuda
