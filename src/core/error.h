// The one exception type. The bindings turn it into a classed R condition.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace gpublas {

enum class Fault { argument, memory, device, numeric, unsupported };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <typename... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// "1 row", "2 rows"
inline std::string counted(long long count, const char* noun) {
  return join(count, " ", noun, count == 1 ? "" : "s");
}

template <typename... Parts>
[[noreturn]] void fail(Fault fault, const Parts&... parts) {
  throw Error(fault, join(parts...));
}

}  // namespace gpublas
