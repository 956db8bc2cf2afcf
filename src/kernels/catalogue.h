// Every simple kernel. Each back end compiles all of them through its own launchers.
#pragma once

#include <variant>

#include "kernels/batch.h"
#include "kernels/covariance.h"
#include "kernels/curvature.h"
#include "kernels/design.h"
#include "kernels/family.h"
#include "kernels/fold.h"
#include "kernels/gram.h"
#include "kernels/indexing.h"
#include "kernels/krylov.h"
#include "kernels/matrix.h"
#include "kernels/normal_equations.h"
#include "kernels/serial.h"
#include "kernels/sparse_layout.h"
#include "kernels/statistics.h"
#include "kernels/thin_plate.h"

namespace gpublas {
namespace kernels {

template <template <typename> class... Kernel>
struct InBothPrecisions {
  template <typename... Other>
  using With = std::variant<Kernel<double>..., Kernel<float>..., Other...>;
};

template <typename To>
using CopyDouble = Copy<double, To>;
template <typename To>
using CopyFloat = Copy<float, To>;
template <typename To>
using CopyInteger = Copy<int, To>;

using AnyMap = InBothPrecisions<CopyDouble, CopyFloat, CopyInteger, Fill, Swap, Rescale, Mirror,
                                FinishGram, TransposeGroups>::
    With<Copy<int, int>, Fill<int>, Locate, EvaluateTerm, AddTerm, AddVariance, Root,
         StartPredictor, SetPredictor, AddPredictor, Equilibrate, Unscale, UpperFactor, Multiply,
         AddColumnProducts, SerialFactors, Whiten, FoldLagged, ThinPlateValues, Centre,
         Elementwise<Cheap>, Elementwise<Costly>, Choose, Kronecker, Gather, Scatter, Triangle,
         Standardise, Correlate, BatchProduct, Curvature, UseObserved, Magnitudes, Rebase,
         CompareNeighbours, OffsetsOfRows, RowsOfOffsets, SourcesOfEntries, FindEntries,
         CountPieces, KeysOfPieces, CompareColumns, PackSlices, StoreDistances, FindCoincident,
         Covariances, IsolateSites, ComposeDraws>;

using AnyTeam = std::variant<FoldSegments, ScanSegments, Compact, BatchCholesky, BatchSolve,
                             MeasureSlices, JoinPieces<double>, JoinPieces<float>, KrylovSweep>;

using AnySum = std::variant<Linearise, Describe, ParameterLikelihood, WeightedTotal>;

}  // namespace kernels

struct MapKernel {
  template <typename Kernel>
  MapKernel(const Kernel& kernel) : any(kernel) {}
  kernels::AnyMap any;
};

struct TeamKernel {
  template <typename Kernel>
  TeamKernel(const Kernel& kernel) : any(kernel) {}
  kernels::AnyTeam any;
};

struct SumKernel {
  template <typename Kernel>
  SumKernel(const Kernel& kernel) : any(kernel) {}
  kernels::AnySum any;
};

}  // namespace gpublas
