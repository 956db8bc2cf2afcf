// The steps of conjugate gradients, BiCGSTAB (van der Vorst, 1992) and LSQR (Paige and Saunders,
// 1982) between their sparse products. Each is a sweep over vectors, which gives up to two sums,
// and then arithmetic on scalars. The scalars stay on the back end, and all steps are idle once
// they say that the iteration has stopped.
#pragma once

#include <array>
#include <cmath>

#include "kernels/team.h"

namespace gpublas::kernels {

enum class Stop { not_yet, converged, broke_down };

struct KrylovScalars {
  double goal;       // for the residual's squared length
  double tolerance;  // of LSQR's normal equations
  double rho;
  double alpha;
  double beta;
  double omega;
  double rho_bar;
  double phi_bar;
  double squares;  // of the bidiagonal matrix so far
  int iterations;
  unsigned arrivals;
  Stop stop;
  Stop pending;  // takes effect after the step that is under way
};

enum class Step {
  cg_direction,
  cg_advance,
  bi_direction,
  bi_overlap,
  bi_half,
  bi_smoothing,
  bi_advance,
  ls_left,
  ls_right,
  ls_advance
};

// `d` is the preconditioner. Conjugate gradients multiply y = d r into v, and get q = A p by p's
// own recurrence, which saves a sweep. LSQR keeps its u in r and its v in y, both not yet divided
// by their lengths, and its w in p.
struct KrylovVectors {
  double* x;
  double* r;
  double* p;
  double* q;
  double* y;
  double* v;
  const double* shadow;
  const double* d;
};

GPUBLAS_HD inline double reciprocal(double x) { return x == 0 ? 0 : 1 / x; }

using SumPair = std::array<double, 2>;

// A team for each segment. The last to finish does the arithmetic on scalars.
struct KrylovSweep {
  Step step;
  KrylovVectors w;
  KrylovScalars* scalars;
  Index length;
  Index span;
  Index segments;
  SumPair* parts;

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    if (scalars->stop != Stop::not_yet) return;
    for (Index k = first; k < end; ++k) {
      const Index stop = (k + 1) * span < length ? (k + 1) * span : length;
      SumPair sums{};
      with_body([&](auto body) {
        for (Index i = k * span + team.rank; i < stop; i += team.size) {
          const SumPair terms = body(i);
          sums = {sums[0] + terms[0], sums[1] + terms[1]};
        }
      });
      if (step == Step::bi_direction) continue;
      sums = {team.total(sums[0], Plus()), team.total(sums[1], Plus())};
      if (team.rank == 0) parts[k] = sums;
      if (!team.arrives_last(&scalars->arrivals, segments)) continue;
      sums = {team_sum(team, 0, segments, [&](Index i) { return parts[i][0]; }),
              step == Step::cg_direction ? 0 : team_sum(team, 0, segments, [&](Index i) {
                return parts[i][1];
              })};
      if (team.rank == 0) update(*scalars, sums[0], sums[1]);
    }
  }

  template <typename Loop>
  GPUBLAS_HD void with_body(Loop loop) const {
    const double alpha = scalars->alpha;
    const double beta = scalars->beta;
    const double omega = scalars->omega;
    const double rho = scalars->rho;
    // x moves along `direction`, and r against its `image`.
    const auto advance = [&](Index i, double size, const double* direction, const double* image) {
      const double x = w.x[i] + size * direction[i];
      const double r = w.r[i] - size * image[i];
      w.x[i] = x;
      return w.r[i] = r;
    };
    switch (step) {
      case Step::cg_direction:
        return loop([&](Index i) {
          const double p = w.y[i] + beta * w.p[i];
          const double q = w.v[i] + beta * w.q[i];
          w.p[i] = p;
          w.q[i] = q;
          return SumPair{p * q};
        });
      case Step::cg_advance:
        return loop([&](Index i) {
          const double d = w.d[i];
          const double r = advance(i, alpha, w.p, w.q);
          w.y[i] = d * r;
          return SumPair{r * r, r * d * r};
        });
      case Step::bi_direction:
        return loop([&](Index i) {
          const double d = w.d[i];
          w.y[i] = d * (w.p[i] = w.r[i] + beta * (w.p[i] - omega * w.v[i]));
          return SumPair{};
        });
      case Step::bi_overlap:
        return loop([&](Index i) { return SumPair{w.shadow[i] * w.v[i]}; });
      case Step::bi_half:
        return loop([&](Index i) {
          const double d = w.d[i];
          const double r = advance(i, alpha, w.y, w.v);
          w.y[i] = d * r;
          return SumPair{r * r};
        });
      case Step::bi_smoothing:
        return loop([&](Index i) { return SumPair{w.q[i] * w.r[i], w.q[i] * w.q[i]}; });
      case Step::bi_advance:
        return loop([&](Index i) {
          const double shadow = w.shadow[i];
          const double r = advance(i, omega, w.y, w.q);
          return SumPair{r * r, shadow * r};
        });
      case Step::ls_left:
        return loop([&, a = reciprocal(alpha), b = alpha * reciprocal(beta)](Index i) {
          const double u = w.r[i] = a * w.q[i] - b * w.r[i];
          return SumPair{u * u};
        });
      case Step::ls_right:
        return loop([&, a = reciprocal(beta), b = beta * reciprocal(alpha)](Index i) {
          const double v = w.y[i] = a * w.v[i] - b * w.y[i];
          return SumPair{v * v};
        });
      default:
        return loop([&, a = reciprocal(alpha)](Index i) {
          const double p = w.p[i];
          const double y = w.y[i];
          w.x[i] += rho * p;
          w.p[i] = a * y - omega * p;
          return SumPair{};
        });
    }
  }

  GPUBLAS_HD void update(KrylovScalars& s, double first, double second) const {
    bool sound = true;
    if (step == Step::cg_direction || step == Step::bi_overlap) {
      s.alpha = s.rho / first;
      sound = std::isfinite(s.alpha) && (step == Step::bi_overlap || first > 0);
    } else if (step == Step::bi_smoothing) {
      s.omega = first / second;
      sound = std::isfinite(s.omega) && s.omega != 0;
    } else if (step == Step::ls_left) {
      s.beta = std::sqrt(first);
    } else if (step == Step::ls_right) {
      rotate(s, std::sqrt(first));
    } else if (step == Step::ls_advance) {
      s.stop = s.pending;
    } else {
      if (step != Step::bi_advance) ++s.iterations;
      if (first <= s.goal) s.stop = Stop::converged;
      if (step == Step::bi_half || first <= s.goal) return;
      s.beta = second / s.rho * (step == Step::bi_advance ? s.alpha / s.omega : 1);
      s.rho = second;
      sound = std::isfinite(s.beta) && second != 0;
    }
    if (!sound) s.stop = Stop::broke_down;
  }

  // Leaves LSQR's step along w in rho, and w's share of the next w in omega.
  GPUBLAS_HD static void rotate(KrylovScalars& s, double alpha) {
    s.squares += s.alpha * s.alpha + s.beta * s.beta;
    s.alpha = alpha;
    const double size = std::hypot(s.rho_bar, s.beta);
    const double cosine = s.rho_bar / size;
    const double sine = s.beta / size;
    s.rho = cosine * s.phi_bar / size;
    s.omega = sine * alpha / size;
    s.rho_bar = -cosine * alpha;
    s.phi_bar *= sine;
    ++s.iterations;
    if (s.phi_bar * s.phi_bar <= s.goal ||
        std::fabs(s.rho_bar) <= s.tolerance * std::sqrt(s.squares)) {
      s.pending = Stop::converged;
    }
    if (!std::isfinite(s.rho + s.omega)) s.stop = Stop::broke_down;
  }
};

}  // namespace gpublas::kernels
