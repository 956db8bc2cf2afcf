// Products of one sparse matrix with dense operands. kernels/sparse_layout.h has the layouts.
#pragma once

#include <map>
#include <memory>

#include "kernels/sparse_product.h"
#include "sparse/packing.h"

namespace gpublas::sparse {

class Plan {
 public:
  // The values are real.
  explicit Plan(Csr a);

  // y = alpha a x + beta y, in the precision of the values. x and y do not overlap.
  void multiply(double alpha, const Array& x, double beta, const Array& y);

 private:
  kernels::Pieces pieces() const;
  bool has_similar_neighbours();
  void pack_if_repaid(Index columns);
  template <typename T>
  void multiply_in(T alpha, const Array& x, T beta, const Array& y);
  template <typename T, kernels::Operand kOperand>
  void sum_pieces(MatrixView<const T> x, const kernels::ProductOutput<T>& output) const;

  Csr a_;
  Index piece_count_;
  Array first_pieces_;
  Array piece_rows_;
  Array long_rows_;
  std::optional<bool> has_similar_neighbours_;
  Index columns_served_ = 0;
  bool has_tried_packing_ = false;
  std::optional<Packed> packed_;
};

// A matrix with what its products have needed so far: its transpose, and plans.
class Operator {
 public:
  explicit Operator(Csr a) : a_(std::move(a)) {}

  const Csr& stored() const { return a_; }
  const Csr& matrix(Trans trans);
  Plan& plan(Trans trans, DataType type);

 private:
  Csr a_;
  std::optional<Csr> transposed_;
  std::map<std::pair<Trans, DataType>, Plan> plans_;
};

}  // namespace gpublas::sparse
