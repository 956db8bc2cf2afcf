#include "backend/cuda/nvrtc.h"

#include <nvrtc.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "backend/cuda/status.h"
#include "core/error.h"

namespace gpublas::cuda {
namespace {

void check_nvrtc(nvrtcResult status) {
  if (status == NVRTC_SUCCESS) return;
  fail(status == NVRTC_ERROR_OUT_OF_MEMORY ? Fault::memory : Fault::device,
       "NVRTC: ", nvrtcGetErrorString(status), ".");
}

void destroy(nvrtcProgram program) { nvrtcDestroyProgram(&program); }

template <typename Measure, typename Read>
std::string read_output(nvrtcProgram program, Measure measure, Read read) {
  std::size_t size = 0;
  check_nvrtc(measure(program, &size));
  std::string text(size, '\0');
  check_nvrtc(read(program, text.data()));
  return text;
}

// The newest architecture whose code this card can run, or else the oldest of all.
int architecture_for(int capability) {
  int count = 0;
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check_nvrtc(nvrtcGetSupportedArchs(known.data()));
  return *std::prev(std::upper_bound(known.begin() + 1, known.end(), capability));
}

// An int among a template's arguments is spelt Li...E.
std::vector<int> codes_in(const std::string& symbol) {
  std::vector<int> codes;
  for (auto at = symbol.find("Li"); at != std::string::npos; at = symbol.find("Li", at + 1)) {
    codes.push_back(std::stoi(symbol.substr(at + 2)));
  }
  return codes;
}

Compiled compile_anew(const KernelSource& source, int capability, bool contracts) {
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, source.text.c_str(), "source", 0, nullptr, nullptr));
  const Owned<nvrtcProgram, destroy> owner(program);
  const std::array names{
      "&" + source.name,
      join("&gpublas::signature::spell<gpublas::signature::Parameters<decltype(&", source.name,
           ")>::Type>")};
  for (const std::string& name : names) check_nvrtc(nvrtcAddNameExpression(program, name.c_str()));

  const int architecture = architecture_for(capability);
  const bool native = architecture == capability;
  const std::string target = join("-arch=", native ? "sm_" : "compute_", architecture);
  const std::string folder = "-I" + source.headers;
  const std::array options{"-std=c++20",
                           "-default-device",
                           "--pre-include=gpublas/internal/signature.h",
                           contracts ? "-fmad=true" : "-fmad=false",
                           target.c_str(),
                           folder.c_str()};
  if (nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS) {
    fail(Fault::argument, "The kernel `", source.name, "` did not compile.\n",
         read_output(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str());
  }
  const auto symbol = [&](const std::string& name) {
    const char* found = nullptr;
    check_nvrtc(nvrtcGetLoweredName(program, name.c_str(), &found));
    return std::string(found);
  };
  return {native ? read_output(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                 : read_output(program, nvrtcGetPTXSize, nvrtcGetPTX),
          symbol(names[0]), codes_in(symbol(names[1]))};
}

}  // namespace

const Compiled& compile(const KernelSource& source, int capability, bool contracts) {
  static std::map<std::tuple<std::string, std::string, int, bool>, Compiled, std::less<>> cache;
  const auto key = std::tie(source.name, source.text, capability, contracts);
  const auto found = cache.find(key);
  if (found != cache.end()) return found->second;
  return cache.emplace(key, compile_anew(source, capability, contracts)).first->second;
}

}  // namespace gpublas::cuda
