// Rows sorted by the joint cell of two terms, and cut into slots for summing without atomics.
#pragma once

#include "backend/cuda/backend.h"
#include "core/buffer.h"

namespace gpublas::cuda {

// A slot is a run of sorted rows that lies within one joint cell and one span.
struct Ordering {
  Index span = 0;           // sorted rows that one warp sums
  Index slot_bound = 0;     // there are at most this many slots
  Buffer<int> rows;         // in sorted order
  Buffer<int> slots;        // of each sorted row
  Buffer<int> first_slots;  // joint cell k has the slots from first_slots[k] to first_slots[k + 1]
};

// The joint cell of row i is major[i] * minor_cells + minor[i]. A null `minor` is zeros.
Ordering order_rows(CudaBackend& backend, Index count, const int* major, Index major_cells,
                    const int* minor, Index minor_cells);

}  // namespace gpublas::cuda
