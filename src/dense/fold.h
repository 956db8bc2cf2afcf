// Reductions and running totals. Their order is fixed, so they give the same bits in every run.
#pragma once

#include <optional>

#include "core/array.h"
#include "kernels/fold.h"

namespace gpublas::dense {

// A vector of doubles, with one for each column j of op(x), less centres(j).
Array fold(kernels::Total total, const Array& x, Trans trans, bool skips_missing,
           const kernels::Cells& centres = {});

// Of all the elements.
double total_of(kernels::Total total, const Array& x, bool skips_missing = false);

// Whether a logical array holds this value, or nothing if only an NA could be it. The search ends
// soon after the first that it finds.
std::optional<bool> has_truth(const Array& mask, bool truth);

// A vector of `type`.
Array scan(kernels::Total total, const Array& x, DataType type);

// The positions at which a logical or integer array is not 0, and NA for each NA that is kept.
Array positions_of(const Array& mask, bool keeps_missing);

}  // namespace gpublas::dense
