// Users' CUDA kernels. R has checked that a kernel's name is only a name.
#include <algorithm>

#include "backend/select.h"
#include "bindings/placement.h"
#include "bindings/views.h"
#include "core/error.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;

KernelSource read_source(SEXP text, SEXP name, SEXP headers) {
  return {as<std::string>(text), as<std::string>(name), as<std::string>(headers)};
}

std::vector<int> checked_parameters(const KernelSource& source, Backend& backend) {
  std::vector<int> codes = kernel_parameters(source, backend.compiler().capability());
  const auto unknown = std::ranges::find(codes, 0);
  if (unknown == codes.end()) return codes;
  fail(Fault::unsupported, "Parameter ", unknown - codes.begin() + 1, " of `", source.name,
       "` has a type that R cannot pass. `?d_kernel` lists those that it can.");
}

// Returns the codes of the parameters.
SEXP compile_kernel(SEXP text, SEXP name, SEXP headers) {
  return Rcpp::wrap(checked_parameters(read_source(text, name, headers), current_backend()));
}
GPUBLAS_ENTRY(compile_kernel);

std::array<Index, 3> read_extents(SEXP x, const char* name, double least) {
  std::array<Index, 3> extents{1, 1, 1};
  const bool numeric = Rf_isNumeric(x) == TRUE && XLENGTH(x) >= 1 && XLENGTH(x) <= 3;
  const std::vector<double> given = numeric ? as<std::vector<double>>(x) : std::vector{-1.0};
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (!(given[k] >= least && given[k] <= 0x1p53 && given[k] == std::trunc(given[k]))) {
      fail_expecting(name, join("1 to 3 whole numbers of at least ", least).c_str(), x);
    }
    extents[k] = static_cast<Index>(given[k]);
  }
  return extents;
}

SEXP launch_kernel(SEXP text, SEXP name, SEXP headers, SEXP arguments, SEXP grid, SEXP block,
                   SEXP shared) {
  const KernelSource source = read_source(text, name, headers);
  const Index count = XLENGTH(arguments);
  const auto label = [](Index k) { return ".." + std::to_string(k + 1); };
  Backend* place = nullptr;
  for (Index k = 0; k < count; ++k) {
    Backend* own = backend_of(VECTOR_ELT(arguments, k), label(k));
    if (own == nullptr) continue;
    if (place != nullptr) check_same_place(*place, "...", *own, label(k).c_str());
    place = own;
  }
  Backend& backend = place == nullptr ? current_backend() : *place;
  const std::vector<int> codes = checked_parameters(source, backend);
  Launch launch{read_extents(grid, "grid", 0),
                read_extents(block, "block", 1),
                read_argument<Index>(shared, "shared"),
                {}};
  if (can_compile() && count != length(codes)) {
    fail(Fault::argument, "`", source.name, "` takes ", counted(length(codes), "argument"),
         ", not ", count, ".");
  }
  std::vector<Parameter> parameters;
  parameters.reserve(length(codes));
  for (Index k = 0; k < length(codes); ++k) {
    parameters.push_back(read_view(VECTOR_ELT(arguments, k), codes[k], label(k), &backend));
  }
  if (backend.is_host()) {
    fail(Fault::device, "`", source.name, "` needs a GPU, and this call would run on the CPU. ",
         "`d_info()` tells which back end makes new objects, and why.");
  }
  for (Parameter& parameter : parameters) launch.arguments.push_back(parameter.bytes.data());
  backend.compiler().launch(source, launch);
  return R_NilValue;
}
GPUBLAS_ENTRY(launch_kernel);

}  // namespace
}  // namespace gpublas::bindings
