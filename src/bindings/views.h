// R objects as the parameters of users' kernels, and as the views that other packages ask for.
#pragma once

#include <gpublas/internal/signature.h>

#include "bindings/entry.h"
#include "core/array.h"

namespace gpublas::bindings {

struct Parameter {
  std::vector<std::byte> bytes;
  Array values;  // kept alive for the launch
};

// `code` is one of signature.h, other than 0. R data that are only read are uploaded to `place`,
// and are refused if that is null.
Parameter read_view(SEXP x, int code, const std::string& name, Backend* place);

// The back end of a dense or sparse object; otherwise null.
Backend* backend_of(SEXP x, const std::string& name);

void register_callables();

}  // namespace gpublas::bindings
