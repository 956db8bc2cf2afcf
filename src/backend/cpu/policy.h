// The CPU back end's tuning constants.
#pragma once

#include "core/types.h"

namespace gpublas::cpu {

// Elements in one task: some tens of microseconds of work, against a few to hand it out.
constexpr Index kGrain = 16 * kKiB;
constexpr Index kVectorGrain = 4 * kGrain;  // where vector instructions do the work

// One huge page, so that two threads never wait on the same page fault.
constexpr Index kCopyGrainBytes = 2 * kMiB;

// Large enough to give every thread several tasks, and near the size of a last-level cache.
constexpr Index kTileBytes = 64 * kMiB;

// Writing this much takes some 50 times as long as a minor collection.
constexpr Index kAllowanceBytes = 256 * kMiB;

// malloc() itself reuses smaller blocks. A step of a fit holds about this many large ones at a
// time.
constexpr Index kSmallestSpareBytes = 4 * kMiB;
constexpr Index kSpareBlocks = 4;

// A slice of rows gets an accumulator of its own only if it does this many updates for each entry
// that must then be cleared and summed.
constexpr Index kUpdatesPerEntry = 8;

// Sorting a pair of terms by cell pays once both fill a strip and cells hold several rows each.
constexpr Index kNarrowestSorted = 8;
constexpr Index kRowsPerSortedCell = 8;

// Three strips of an element-wise function stay in the first-level cache.
constexpr Index kStripLength = 512;

// A reduction along rows reads this many columns side by side, which the cache can follow.
constexpr Index kLeastShare = 64;

// Up to this order a matrix of a batch is too small for a LAPACK call of its own.
constexpr Index kLargestBatched = 32;

// The pieces of a sparse row share cache lines, so only the longest rows are split.
constexpr int kLongestPiece = 1024 * kKiB;

// A piece asks for up to this many entries, from this far ahead. Asking for the operand's values
// early costs more than it saves.
constexpr int kPrefetchedEntries = 64;
constexpr Index kPrefetchDistance = 256;

// Independent sums that a reduction keeps, enough to fill the vector units' pipelines.
constexpr Index kLanes = 16;

// A task reads at least this much of each column, so that the prefetcher helps.
constexpr Index kShortestRun = 512;

// Columns of a triangle that are handled between two rounds of threads.
constexpr Index kTrianglePanel = 128;

// A square of this side, read by rows and written by columns, stays in the first-level cache.
constexpr Index kTransposeSide = 32;

// The fused Gram kernel. Its 4 x 8 sums fill half of AVX2's registers, and a block of 128 rows
// keeps two strips in the first-level cache. Beyond the widest result a tuned BLAS is faster, and
// below the least depth there is nothing to gain.
constexpr Index kGramStrip = 8;
constexpr Index kGramRows = 128;
constexpr Index kWidestGram = 128;
constexpr Index kWidestWeightedGram = 512;
constexpr Index kLeastGramDepth = 1024;

}  // namespace gpublas::cpu
