// The rows of a fit that this process holds.
#pragma once

#include <memory>

#include "bindings/gam_model.h"
#include "gam/local_rows.h"

namespace gpublas::bindings {

// R/bam-engine.R builds the list.
struct OpenRows {
  static constexpr const char* kTag = "gpublas_rows";
  static constexpr const char* kNoun = "worker's part of the fit";

  OpenRows(const Rcpp::List& given, Index squares);

  // The fields of each row, and the totals of the likelihood.
  Rcpp::List describe(const Doubles& coefficients, double scale);
  Rcpp::List influence(const Doubles& coefficients, MatrixView<const double> covariance);

  const Rcpp::List problem;  // keeps the host's columns
  Backend& backend;
  const Memory::Job job;
  const gam::DesignSpec design;
  const std::unique_ptr<gam::Family> family;
  gam::LocalRows rows;
};

}  // namespace gpublas::bindings
