#include "backend/cuda/gram_plan.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace gpublas::cuda {
namespace {

double cost(const WarpTask& task) {
  const int halves = task.lower > 0 ? 2 : 1;
  return (task.upper + task.lower + kGramWeightingCost * halves) / task.turns;
}

std::vector<WarpTask> needed_tiles(const PanelPair& pair) {
  std::vector<WarpTask> tiles;
  for (int row = 0; row < pair.rows; row += kGramTile) {
    for (int col = 0; col < pair.cols; col += kGramTile) {
      const auto needed = [&](int top) {
        if (top >= pair.rows) return 0;
        const int end = pair.one_panel ? std::min(pair.cols, top + kProductRows) : pair.cols;
        return static_cast<int>(ceil_div(std::clamp(end - col, 0, kGramTile), kProductCols));
      };
      if (needed(row) > 0) tiles.push_back({row, col, needed(row), needed(row + kProductRows)});
    }
  }
  return tiles;
}

// Gives spare warps to the costliest tiles, and spreads the warps over the schedulers so that their
// tensor cores finish together. Returns the pair's cost for one step.
double assign_warps(PanelPair& pair) {
  std::vector<WarpTask> tiles = needed_tiles(pair);
  const auto cheaper = [](const WarpTask& a, const WarpTask& b) { return cost(a) < cost(b); };
  for (Index used = length(tiles); used < kGramWarps; ++used) {
    WarpTask& costliest = *std::ranges::max_element(tiles, cheaper);
    if (costliest.turns == pair.chunk_rows / kStepRows) break;
    ++costliest.turns;
  }
  std::ranges::stable_sort(std::views::reverse(tiles), cheaper);

  std::array<double, kWarpSchedulers> load{};
  std::array<int, kWarpSchedulers> taken{};
  for (WarpTask tile : tiles) {
    for (; tile.turn < tile.turns; ++tile.turn) {
      int best = -1;
      for (int s = 0; s < kWarpSchedulers; ++s) {
        if (taken[s] < kGramWarps / kWarpSchedulers && (best < 0 || load[s] < load[best])) best = s;
      }
      pair.warps[taken[best]++ * kWarpSchedulers + best] = tile;
      load[best] += cost(tile);
    }
  }
  return kWarpSchedulers * *std::ranges::max_element(load) + kGramLoadCost * pair.loaded_columns();
}

// Columns of an odd number of steps lie in shared memory without bank conflicts.
int chunk_rows(const PanelPair& pair, const GramShape& shape, const GramLimits& limits) {
  const Index fitting =
      std::min(limits.stage_elements / (pair.loaded_columns() + 1), limits.chunk_rows) / kStepRows;
  const Index steps =
      std::min(fitting, ceil_div(shape.depth, Index{limits.processors} * kStepRows) + 1);
  return static_cast<int>(steps - 1 + steps % 2) * kStepRows;
}

// Blocks in proportion to cost, so that all pairs move through the rows at one pace and find in the
// cache what another has loaded. They fill whole waves, and enough of them to even out.
void assign_blocks(std::vector<PanelPair>& pairs, const std::vector<double>& costs, Index depth,
                   int processors) {
  constexpr Index kBlocksPerPair = 8;
  const Index total = ceil_div(kBlocksPerPair * length(pairs), processors) * processors;
  const double unit = std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(total);
  std::vector<Index> order(pairs.size());
  std::ranges::iota(order, 0);
  Index given = 0;
  for (const Index k : order)
    given += pairs[k].blocks = std::max(1, static_cast<int>(costs[k] / unit));
  std::ranges::stable_sort(order, [&](Index a, Index b) {
    return costs[a] / pairs[a].blocks > costs[b] / pairs[b].blocks;
  });
  for (Index k = 0; k < std::min(total - given, length(order)); ++k) ++pairs[order[k]].blocks;

  int first = 0;
  for (PanelPair& pair : pairs) {
    pair.blocks = static_cast<int>(std::min<Index>(pair.blocks, ceil_div(depth, pair.chunk_rows)));
    pair.first_block = first;
    first += pair.blocks;
  }
}

}  // namespace

GramPlan plan_gram(const GramShape& shape, const GramLimits& limits) {
  GramPlan plan;
  if (shape.symmetric && shape.rows <= kGramLonePanel) plan.panel = kGramLonePanel;
  std::vector<double> costs;
  for (int row = 0; row < shape.rows; row += plan.panel) {
    for (int col = 0; col < (shape.symmetric ? row + 1 : shape.cols); col += plan.panel) {
      PanelPair& pair = plan.pairs.emplace_back();
      pair.row = row;
      pair.col = col;
      pair.rows = std::min(plan.panel, shape.rows - row);
      pair.cols = std::min(plan.panel, shape.cols - col);
      pair.one_panel = shape.symmetric && row == col;
      pair.chunk_rows = chunk_rows(pair, shape, limits);
      costs.push_back(assign_warps(pair));
    }
  }
  assign_blocks(plan.pairs, costs, shape.depth, limits.processors);
  for (int k = 0; k < length(plan.pairs); ++k) {
    for (int turn = 0; turn < plan.pairs[k].blocks; ++turn) plan.blocks.push_back({k, turn});
  }
  // Blocks with the same turn read the same rows, so they should run in the same wave.
  std::ranges::stable_sort(plan.blocks, [](BlockTask a, BlockTask b) { return a.turn < b.turn; });
  return plan;
}

}  // namespace gpublas::cuda
