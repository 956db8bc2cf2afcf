#include "backend/cuda/status.h"

#include "core/error.h"

namespace gpublas::cuda {
namespace {

// After these errors every call in the process fails, and the context cannot be made anew.
bool is_fatal(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorHardwareStackError:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorECCUncorrectable:
      return true;
    default:
      return false;
  }
}

[[noreturn]] void report(bool out_of_memory, const std::string& message) {
  const cudaError_t state = cudaDeviceSynchronize();
  cudaGetLastError();  // clears any error that is not fatal
  if (is_fatal(state)) {
    fail(Fault::device, "CUDA: ", cudaGetErrorString(state),
         ". The GPU's objects are lost, and R must be restarted before it can use the GPU again.");
  }
  fail(out_of_memory ? Fault::memory : Fault::device, message, ".");
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  report(status == cudaErrorMemoryAllocation, join("CUDA: ", cudaGetErrorString(status)));
}

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  report(status == CUBLAS_STATUS_ALLOC_FAILED, join("cuBLAS: ", cublasGetStatusString(status)));
}

void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  report(status == CUSPARSE_STATUS_ALLOC_FAILED || status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES,
         join("cuSPARSE: ", cusparseGetErrorString(status)));
}

void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  report(status == CUSOLVER_STATUS_ALLOC_FAILED, join("cuSOLVER failed with status ", status));
}

}  // namespace gpublas::cuda
