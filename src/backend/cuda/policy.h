// The CUDA back end's tuning constants, measured on an H100 and an H200.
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

// What cuBLAS, cuSOLVER and their kernels may yet take outside the pool.
constexpr Index kLibraryBytes = 256 * kMiB;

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

// Up to this size, watching a download arrive is quicker than asking the driver. The watch ends
// after some tens of microseconds.
constexpr Index kWatchedBytes = 8 * kKiB;
constexpr int kMostPolls = 50000;

// The pool's own cache of small blocks holds what R's collector frees in one round.
constexpr Index kLargestSpareBytes = 512 * kKiB;
constexpr Index kSpareBytes = 128 * kMiB;

// The queue fits in a kernel's 4 KiB of arguments. A job may give each of its threads a few items,
// or a few elements of a reduction, before a launch of its own is quicker.
constexpr int kQueueBytes = 4080;
constexpr int kQueueThreads = 512;
constexpr Index kQueuedItems = 2048;
constexpr Index kQueuedShare = 16;
constexpr Index kQueuedUploadBytes = 2 * kKiB;
constexpr int kSmallProductSide = 32;

// The elements that a thread of a simple kernel has in flight. Where each takes few registers, more
// of them share the cost of choosing their type and function.
constexpr int kShortWalk = 4;
constexpr int kLongWalk = 8;

// From this many blocks to a column, one that is partly idle costs less than walking across
// columns.
constexpr Index kLongColumnPieces = 2;

// Below this, a vector stays in the L2 cache from one column to the next.
constexpr Index kTallRows = kMiB;

// What every card gives a block without being asked.
constexpr Index kTeamSharedBytes = 48 * kKiB;

// Two rounds of loads for a thread of a reduction.
constexpr Index kLeastShare = 8;

// cuSOLVER takes 40 to 400 microseconds however small the matrix, and a transfer about 10.
constexpr Index kHostElements = 8 * kKiB;
constexpr Index kLargestBatched = 128;

// cuSOLVER's ormqr counts its work space, which grows with its reflectors' values, in an int.
constexpr Index kMostReflectorValues = kGiB;

// Sparse products. The sum of a piece costs a twentieth of the bytes of 128 narrow entries. A
// vector is staged in shared memory once a block gathers each of its values this often.
constexpr int kLongestPiece = 128;
constexpr int kStagedThreads = 1024;
constexpr Index kGathersPerStagedValue = 4;
// Entries that a thread keeps in flight, against the blocks that their registers leave room for.
struct ProductShape {
  int batch;
  int blocks;
};
constexpr ProductShape kUnpackedProduct{8, 4};
constexpr ProductShape kPackedProduct{12, 4};
constexpr ProductShape kCodedProduct{8, 6};
constexpr ProductShape kShortProduct{4, 8};
constexpr ProductShape kTransposedProduct{8, 2};
constexpr ProductShape kInPlaceProduct{6, 3};
// A thread's later groups of columns find its piece in the L1 cache, if the pieces are short.
constexpr Index kShortPiece = 8;
constexpr Index kGroupsOfShortPiece = 16;
constexpr Index kGroupsOfLongPiece = 4;

// Products by tiles. Several blocks for each multiprocessor even out the tiles' shares of the
// entries. A row's part in a tile must be long enough to repay its partial sums, and longer still
// before the tiles are halved for the sake of twice the columns.
constexpr Index kTileWaves = 3;
constexpr Index kShortestTilePart = 16;
constexpr Index kShortestWidePart = 64;
// A thread takes about this many entries of a part. Its entries in flight, times their chunks, are
// what 64 registers leave room for.
constexpr int kTileThreads = 1024;
constexpr int kTileShare = 4;
constexpr int kTileLoads = 24;
constexpr int kLongestTileBatch = 8;  // entries that a thread loads before it uses one
constexpr int kMostTileChunks = 8;    // across a tile
// A single column is tiled only where the L1 cache would hold little of it.
constexpr Index kFewestVectorTiles = 4;

// Blocks of a fused reduction for each multiprocessor: several rounds, whatever registers it needs.
constexpr Index kFusedBlocksPerProcessor = 48;

// cuBLAS 13's syrk does not split a long inner dimension among blocks, as its gemm does.
constexpr Index kNarrowestSyrk = 1024;

// What each thread of a search keeps in flight.
constexpr int kSearchBytes = 64;

// Warps that share 32 elements of a structured product: enough to fill a card from 8192 rows.
constexpr int kStructuredWarps = 16;

// The fused Gram kernel. A warp keeps a 32 x 32 tile of sums in 64 registers a thread, so 16 warps
// fill a multiprocessor and cover a pair of panels of 128 columns.
constexpr int kGramTile = 32;
constexpr int kGramWarps = 16;
constexpr int kGramPanel = 128;
constexpr int kGramLonePanel = 160;  // its lower triangle has 15 tiles
constexpr int kGramStages = 3;
// Copies narrower than 16 bytes pass through the L1 cache, which gets what shared memory leaves.
constexpr Index kGramSharedBytes = 227 * kKiB;
constexpr Index kNarrowGramSharedBytes = 160 * kKiB;
constexpr int kWarpSchedulers = 4;  // each has its own tensor core
// The time to load a step of one column, and to weight half a tile, in 16 x 8 products.
constexpr double kGramLoadCost = 0.2;
constexpr double kGramWeightingCost = 1.0;
// Where cuBLAS is as fast: too few rows, or a result that is wide and, without weights, not
// symmetric.
constexpr Index kLeastGramDepth = 2048;
constexpr Index kLeastGramAspect = 4;  // depth over width
constexpr Index kWidestWeightedGram = 4096;
constexpr Index kWidestSymmetricGram = 1024;
constexpr Index kWidestGeneralGram = 16;

// The limits that GPUBLAS_CUDA_FORCE=small imposes: those of an entry-level card, and tiles so
// small that test data take several.
constexpr struct {
  int processors = 20;
  Index shared_bytes = 99 * kKiB;
  Index memory_bytes = 4 * kGiB;
  Index tile_bytes = 128 * kKiB;
  Index reflector_values = 4 * kKiB;
} kSmallCard{};

}  // namespace gpublas::cuda
