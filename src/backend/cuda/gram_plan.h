// How the fused Gram kernel shares out a product. The result is cut into pairs of panels; the
// blocks of one pair take turns at chunks of rows; and a block's warps take the pair's tiles.
#pragma once

#include <array>
#include <vector>

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

// One tensor-core product covers 16 x 8 sums and 8 rows of data: a step.
constexpr int kProductRows = 16;
constexpr int kProductCols = 8;
constexpr int kStepRows = 8;
constexpr int kGramThreads = kGramWarps * kWarp;
constexpr int kProductsAcross = kGramTile / kProductCols;

// Where tiles are fewer than warps, several warps take turns at one tile's steps.
struct WarpTask {
  int row = 0;  // of the tile within the pair
  int col = 0;
  int upper = 0;  // how many products are needed, from the left, in each half of the tile
  int lower = 0;
  int turn = 0;
  int turns = 1;
};

struct PanelPair {
  int row = 0;  // of the pair within the result
  int col = 0;
  int rows = 0;
  int cols = 0;
  bool one_panel = false;  // both sides are the same columns of data, which are loaded once
  int chunk_rows = 0;
  int first_block = 0;
  int blocks = 0;
  std::array<WarpTask, kGramWarps> warps;

  GPUBLAS_HD int loaded_columns() const { return one_panel ? rows : rows + cols; }
};

struct BlockTask {
  int pair;
  int turn;
};

struct GramPlan {
  int panel = kGramPanel;
  std::vector<PanelPair> pairs;   // by rows of panels
  std::vector<BlockTask> blocks;  // in launch order
};

struct GramShape {
  int rows;
  int cols;
  Index depth;
  bool symmetric;
};

struct GramLimits {
  int processors;
  int stage_elements;  // of shared memory
  int chunk_rows;
};

GramPlan plan_gram(const GramShape& shape, const GramLimits& limits);

}  // namespace gpublas::cuda
