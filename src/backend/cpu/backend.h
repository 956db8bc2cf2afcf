// The CPU back end, and the parts that it is assembled from.
#pragma once

#include "core/backend.h"

namespace gpublas::cpu {

Backend& backend();

void for_each(Index rows, Index cols, const MapKernel& kernel);
void for_teams(Index rows, Index cols, Teams teams, const TeamKernel& kernel);
Sums reduce(Index count, const SumKernel& kernel);

Solver& solver();
SparseLibrary& sparse_library();
Compiler& interpreter();

std::unique_ptr<CellProducts> cell_products(std::vector<TermLayout> terms,
                                            const std::vector<TermPair>& pairs);

}  // namespace gpublas::cpu
