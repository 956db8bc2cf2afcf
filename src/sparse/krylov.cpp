#include "sparse/krylov.h"

#include <cmath>

#include "core/interrupt.h"
#include "dense/apply.h"
#include "kernels/catalogue.h"

namespace gpublas::sparse {
namespace {

using kernels::Step;
using kernels::Stop;

// One team adds up the parts of a sweep, so there must not be many.
constexpr Index kMostParts = 4096;
// A look at the scalars waits for the GPU. Between looks it does a quarter more iterations than it
// has done, within these bounds.
constexpr Index kFewestUnwatched = 8;
constexpr Index kMostUnwatched = 64;

VectorView<double> view(const Array& x) { return x.view<double>().col(0); }

// Finds the correction to x for a residual of length 1, so that no square overflows.
class Round {
 public:
  Round(Method method, const System& system, const Array& residual, double goal)
      : method_(method),
        system_(system),
        backend_(residual.backend()),
        blas_(backend_.blas<double>()),
        unknowns_(system.a.matrix(system.trans).cols),
        x_(zeros(unknowns_)),
        r_(residual),
        q_(zeros(r_.rows)),
        parts_(backend_, kMostParts) {
    kernels::KrylovScalars start{};
    start.goal = goal * goal;
    start.tolerance = system.tolerance;
    method == Method::least_squares ? begin_least_squares(start) : begin_square(start);
    scalars_ = {backend_, &start, 1};
  }

  const Array& correction() const { return x_; }

  kernels::KrylovScalars run(Index most) {
    for (Index done = 0;;) {
      const kernels::KrylovScalars now = scalars_.to_host()[0];
      if (now.stop != Stop::not_yet || done == most) return now;
      check_interrupt();
      const Index unwatched =
          backend_.is_host() ? 1 : std::clamp(done / 4, kFewestUnwatched, kMostUnwatched);
      for (const Index end = std::min(most, done + unwatched); done < end; ++done) iterate();
    }
  }

 private:
  Array zeros(Index count) const { return dense::zero_vector(backend_, kDouble, count); }

  void multiply(Trans trans, const Array& x, const Array& y) const {
    system_.a.plan(trans, kDouble).multiply(1, x, 0, y);
  }

  void begin_square(kernels::KrylovScalars& s) {
    p_ = zeros(unknowns_);
    v_ = zeros(unknowns_);
    if (method_ == Method::conjugate_gradients) {
      y_ = dense::applied(r_, kernels::Cheap::multiply, dense::cells_of(system_.scales), kDouble);
      s.rho = blas_.dot(view(r_), view(y_));
      return;
    }
    y_ = zeros(unknowns_);
    shadow_ = dense::clone(r_, kDouble);
    s.rho = 1;
  }

  void begin_least_squares(kernels::KrylovScalars& s) {
    y_ = zeros(unknowns_);
    v_ = zeros(unknowns_);
    multiply(flipped(system_.trans), r_, y_);
    s.rho_bar = s.alpha = blas_.nrm2(view(y_));
    s.phi_bar = s.beta = 1;
    p_ = dense::applied(y_, kernels::Cheap::multiply, dense::constant(kernels::reciprocal(s.alpha)),
                        kDouble);
    if (s.alpha == 0) s.stop = Stop::converged;
  }

  void iterate() {
    if (method_ == Method::conjugate_gradients) {
      multiply(system_.trans, y_, v_);
      sweep(Step::cg_direction);
      sweep(Step::cg_advance);
    } else if (method_ == Method::stabilised_biconjugate) {
      sweep(Step::bi_direction);
      multiply(system_.trans, y_, v_);
      sweep(Step::bi_overlap);
      sweep(Step::bi_half);
      multiply(system_.trans, y_, q_);
      sweep(Step::bi_smoothing);
      sweep(Step::bi_advance);
    } else {
      multiply(system_.trans, y_, q_);
      sweep(Step::ls_left);
      multiply(flipped(system_.trans), r_, v_);
      sweep(Step::ls_right);
      sweep(Step::ls_advance);
    }
  }

  void sweep(Step step) {
    const Index length = step == Step::ls_left ? r_.rows : unknowns_;
    const Tuning tuning = backend_.tuning();
    const Index span =
        tuning.team * std::max(tuning.least_share / 2, ceil_div(length, kMostParts * tuning.team));
    const kernels::KrylovVectors vectors{x_.data<double>(),      r_.data<double>(),
                                         p_.data<double>(),      q_.data<double>(),
                                         y_.data<double>(),      v_.data<double>(),
                                         shadow_.data<double>(), system_.scales.data<double>()};
    backend_.for_teams(ceil_div(length, span), 1, {tuning.team, span},
                       kernels::KrylovSweep{step, vectors, scalars_.data(), length, span,
                                            ceil_div(length, span), parts_.data()});
  }

  Method method_;
  const System& system_;
  Backend& backend_;
  Blas<double>& blas_;
  Index unknowns_;
  Array x_;
  Array r_;
  Array q_;
  Array p_;
  Array y_;
  Array v_;
  Array shadow_;
  Buffer<kernels::SumPair> parts_;
  Buffer<kernels::KrylovScalars> scalars_;
};

}  // namespace

// The recurrences' residual drifts from the true one, and BiCGSTAB can break down. Either way a new
// round starts from the true residual, for as long as that still falls.
Outcome solve(Method method, const System& system, const Array& x) {
  const Memory::Job job(x.backend().memory());
  Blas<double>& blas = x.backend().blas<double>();
  const double size = blas.nrm2(view(system.b));
  Outcome outcome;
  if (size == 0) dense::clear(x);
  for (double last = HUGE_VAL;; last = outcome.residual) {
    const Array residual = dense::clone(system.b, kDouble);
    system.a.plan(system.trans, kDouble).multiply(-1, x, 1, residual);
    const double length = blas.nrm2(view(residual));
    outcome.residual = length == 0 ? 0 : length / size;
    outcome.converged = outcome.converged || outcome.residual <= system.tolerance;
    if (outcome.converged || outcome.iterations == system.most_iterations ||
        !(outcome.residual < last) ||
        (outcome.broke_down && method == Method::conjugate_gradients)) {
      return outcome;
    }
    blas.scal(1 / length, view(residual));
    Round round(method, system, residual, system.tolerance / outcome.residual);
    const kernels::KrylovScalars end = round.run(system.most_iterations - outcome.iterations);
    blas.axpy(length, view(round.correction()), view(x));
    outcome.iterations += end.iterations;
    outcome.broke_down = end.stop == Stop::broke_down;
    outcome.converged = method == Method::least_squares && end.stop == Stop::converged;
  }
}

}  // namespace gpublas::sparse
