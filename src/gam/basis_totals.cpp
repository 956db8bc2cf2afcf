#include "gam/basis_totals.h"

#include "blas/products.h"
#include "core/interrupt.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

BasisTotals basis_totals(Backend& backend, const std::vector<MarginSpec>& margins, Index rows) {
  RowData data(backend);
  const Term term(backend, data, rows, margins);
  const Index width = term.layout().width();
  const Index most = std::min(rows, ceil_div(backend.work_bytes(), width * kBytes<double>));
  const Matrix<double> tile(backend, width, most);
  const Buffer<double> ones(backend, std::vector<double>(most, 1));
  const Buffer<double> sizes(backend, most);
  const Matrix<double> totals = dense::zeros(backend, width, 2);
  const blas::Products<double> products{backend};
  double norm = 0;
  for (Index first = 0; first < rows; first += most) {
    check_interrupt();
    const Index count = std::min(most, rows - first);
    const MatrixView<double> values = tile.view().col_range(0, count);
    const auto add_to = [&](Index column) {
      products.gemv(Trans::no, 1, values, ones.view().segment(0, count), 1,
                    totals.view().col(column));
    };
    term.evaluate(first, values, nullptr);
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
