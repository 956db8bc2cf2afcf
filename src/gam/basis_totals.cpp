#include "gam/basis_totals.h"

#include "blas/products.h"
#include "core/interrupt.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

BasisTotals basis_totals(Backend& backend, const DesignSpec& spec) {
  Design design(backend, spec, {});
  const Buffer<double> ones(backend, design.block_rows());
  dense::set_all(ones, 1);
  const Buffer<double> sizes(backend, design.block_rows());
  const Matrix<double> totals = dense::zeros(backend, design.map().rows() - 1, 2);
  const blas::Products<double> products{backend};
  double norm = 0;
  for (const Block& block : design.blocks()) {
    check_interrupt();
    design.load(block);
    const Index count = block.count;
    const MatrixView<double> values = design.dense_values();
    const auto add_to = [&](Index column) {
      products.gemv(Trans::no, 1, values, ones.view().segment(0, count), 1,
                    totals.view().col(column));
    };
    add_to(0);
    backend.for_each(count, 1, kernels::Magnitudes{values, sizes.data()});
    add_to(1);
    const Index largest =
        std::max<Index>(products->find(Extreme::largest, sizes.view().segment(0, count)), 0);
    norm = std::max(norm, dense::to_host(backend, sizes.view().segment(largest, 1))[0]);
  }
  return {dense::to_host(backend, totals.view().col(0)),
          dense::to_host(backend, totals.view().col(1)), norm};
}

}  // namespace gpublas::gam
