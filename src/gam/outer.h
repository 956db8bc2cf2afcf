// Smoothing parameters that minimise a criterion of the model itself, with the coefficients
// converged for each trial (Wood, 2011; Wood, Pya and Saefken, 2016).
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gam/criterion.h"

namespace gpublas::gam {

// The parameters are those of a Criterion, and then the family's.
struct OuterTrial {
  std::vector<double> parameters;
  std::vector<double> rotated;
  double deviance = 0;
  std::shared_ptr<const WorkingModel> model;  // with the observed weights there
  std::optional<Trial> working = {};
  // A prediction error counts the degrees of freedom of the expected weights.
  std::shared_ptr<const WorkingModel> expected_model = {};
  std::optional<Trial> prediction = {};
  Loss loss = {};
  double value = 0;
  Derivatives derivatives = {};
  HostMatrix slopes = {};  // of the model's coefficients in the parameters

  const Trial& scored() const { return prediction ? *prediction : *working; }
};

// The gradient is exact. The Hessian leaves out how the weights change, which is of smaller order
// in the number of rows, so that a step costs no pass over them for each parameter.
class OuterCriterion {
 public:
  // The first trial starts from the coefficients `rotated`, and later ones from the last that was
  // differentiated. `report` gets the deviance after each pass over the rows.
  OuterCriterion(CurvedRows& rows, Family& family, const Penalty& penalty,
                 const CriterionSpec& spec, std::vector<double> rotated, Index rank,
                 std::function<void(double)> report);

  std::optional<OuterTrial> try_at(const std::vector<double>& parameters);
  void differentiate(OuterTrial& trial);

  // Replaces the Hessian by differences of the gradient.
  void complete_hessian(OuterTrial& trial);

  // Gives the family its share of the parameters, and returns the rest.
  std::vector<double> install(const std::vector<double>& parameters) const;

 private:
  bool is_likelihood() const { return spec_.method != Method::prediction_error; }
  std::vector<double> coefficients(const OuterTrial& trial) const;
  Criterion criterion_of(const WorkingModel& model) const {
    return {model, working_spec_, [] {}};
  }
  bool move(OuterTrial& trial, std::vector<double> rotated);
  bool step(OuterTrial& trial, const Trial& towards);
  bool converge(OuterTrial& trial, const std::vector<double>& parameters);
  void find_derivatives(OuterTrial& trial);
  bool measure_likelihood(OuterTrial& trial);
  bool measure_prediction_error(OuterTrial& trial, const std::vector<double>& parameters);
  void add_prediction_terms(OuterTrial& trial);
  void add_likelihood_terms(OuterTrial& trial);
  void add_parameter_terms(OuterTrial& trial, const CurvatureSums& sums) const;

  CurvedRows& rows_;
  Family& family_;
  const Penalty& penalty_;
  const CriterionSpec& spec_;
  CriterionSpec working_spec_;
  Index rank_;
  std::function<void(double)> report_;
  OuterTrial base_;
  std::weak_ptr<const WorkingModel> kept_;  // whose means the rows hold
};

}  // namespace gpublas::gam
