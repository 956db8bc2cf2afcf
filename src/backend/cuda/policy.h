// The CUDA back end's tuning constants, measured on an H100.
#pragma once

#include "core/types.h"

namespace gpublas::cuda {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = 0xFFFFFFFF;

// Simple kernels: eight such blocks fill a multiprocessor.
constexpr int kBlockThreads = 256;
constexpr int kBlocksPerProcessor = 8;

// A million rows or more of a typical model, which hides the cost of launching.
constexpr Index kTileBytes = 512 * kMiB;

// A GPU writes gigabytes in the time of one minor collection, so garbage may fill this share of it.
constexpr Index kAllowanceShare = 4;

// Transfers. Below the threshold the driver's own staging is as fast as ours. A 2 MiB chunk stays
// in the processor's cache between the copy and the DMA.
constexpr Index kStagedThresholdBytes = 512 * kKiB;
constexpr Index kSmallestChunkBytes = 128 * kKiB;
constexpr Index kChunkBytes = 2 * kMiB;
constexpr int kMostLanes = 16;

// Cell products. A warp stages 32 rows of up to 16 + 16 values, so four warps take 32 KiB of
// shared memory, which every card has.
constexpr int kSlabWidth = 16;
constexpr int kSegmentWarps = 4;
// Enough warps to hide gathers, and few enough that their partial sums are cheap to add.
constexpr int kSpansPerProcessor = 32;
// Cells with more partial sums than this, on average, are added up by a whole warp.
constexpr Index kSlotsForOneThread = 4;

}  // namespace gpublas::cuda
