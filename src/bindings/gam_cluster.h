// Requests for sums over rows, and the replies of a cluster's workers.
#pragma once

#include <memory>

#include "bindings/entry.h"
#include "gam/family.h"
#include "gam/row_source.h"

namespace gpublas::bindings {

// `ask` is an R function that puts a request to answer_for_rows() on each worker, and adds up the
// replies.
std::unique_ptr<gam::RowSource> remote_rows(SEXP ask, Backend& backend, const gam::Family& family);

}  // namespace gpublas::bindings
