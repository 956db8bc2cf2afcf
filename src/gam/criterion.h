// What the smoothing parameters of a working model minimise.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gam/sensitivity.h"

namespace gpublas::gam {

// R/bam-engine.R lists the names in the same order.
enum class Method {
  reml,
  ml,
  prediction_error  // GCV, or UBRE where the scale is known
};

// The parameters are the free log smoothing parameters, then the log scale if that is one.
struct CriterionSpec {
  Method method = Method::reml;
  HostMatrix links;  // lambda = floors + exp(links * free parameters + offsets)
  std::vector<double> offsets;
  std::vector<double> floors;
  double observations = 0;
  double scale = 0;  // zero if it is estimated
  double gamma = 1;  // the data count as observations / gamma

  bool estimates_scale() const { return scale == 0; }
  bool scale_is_parameter() const {
    return estimates_scale() && method != Method::prediction_error;
  }
};

struct Trial {
  std::vector<double> parameters;
  std::vector<double> log_lambda;
  Solution solution;
  std::optional<Solution> penalised_part = {};  // for ML
  std::optional<Sensitivity> sensitivity = {};
  double scale = 0;
  double value = 0;       // on the scale of a log likelihood
  double score = 0;       // the same in its customary form
  double prior_part = 0;  // of a likelihood: the value without that of the data
  Derivatives derivatives = {};
  HostMatrix jacobian = {};  // of the log smoothing parameters in the parameters
};

class Criterion {
 public:
  // `on_step` is called after each step of a search.
  Criterion(const WorkingModel& model, const CriterionSpec& spec, std::function<void()> on_step)
      : model_(model), spec_(spec), on_step_(std::move(on_step)) {}

  // An error if the working model cannot be solved there.
  Trial at(const std::vector<double>& parameters) const;
  std::optional<Trial> try_at(const std::vector<double>& parameters) const;
  void differentiate(Trial& trial) const;
  // The slopes of a prediction error's value.
  double price_of_edf(const Trial& trial) const;
  double price_of_rss(const Trial& trial) const;

 private:
  double integrated_dimension() const;
  double edf(const Trial& trial) const;
  void measure_likelihood(Trial& trial) const;
  void measure_prediction_error(Trial& trial) const;
  // These two are in all the log smoothing parameters, and then the log scale.
  Derivatives likelihood_derivatives(const Trial& trial) const;
  Derivatives prediction_error_derivatives(const Trial& trial) const;

  const WorkingModel& model_;
  const CriterionSpec& spec_;
  std::function<void()> on_step_;
};

}  // namespace gpublas::gam
