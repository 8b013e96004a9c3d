#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "program/json.h"

namespace phalanx {

// A measured value with its 95% confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// A share, by Wilson's interval, which stays sound at 0 and at 1.
Estimate EstimateShare(uint64_t successes, uint64_t trials);

// A mean, by Student's t. One sample gives an interval of no width.
Estimate EstimateMean(std::span<const double> samples);

// As `mean`, `low` and `high`.
Json EstimateJson(const Estimate& estimate);

// The sample that `share` of them are at or below, by nearest rank; zero if there are none.
double Percentile(std::vector<double> samples, double share);

}  // namespace phalanx
