// Level 2 on band, packed and triangular matrices, where cuBLAS 13 reaches a tenth of the memory's
// bandwidth.
#pragma once

#include "backend/cuda/backend.h"

namespace gpublas::cuda {

// y = alpha op(a) x + beta y. If `symmetric`, a stands for both of its triangles.
template <typename T>
struct StructuredProduct {
  Trans trans;
  bool symmetric;
  Diag diag;
  T alpha;
  Structured<const T> a;
  VectorView<const T> x;
  T beta;
  VectorView<T> y;
};

// False, with nothing done, where the columns are too short for a warp.
template <typename T>
bool multiply_structured(CudaBackend& backend, const StructuredProduct<T>& job);

// x = op(a) x, likewise.
template <typename T>
bool multiply_triangle(CudaBackend& backend, Trans trans, Diag diag, Structured<const T> a,
                       VectorView<T> x);

// a += alpha x x', or with `y.data` alpha (x y' + y x').
template <typename T>
void update_packed(CudaBackend& backend, T alpha, VectorView<const T> x, VectorView<const T> y,
                   Structured<T> a);

}  // namespace gpublas::cuda
