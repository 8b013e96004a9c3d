#include "program/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

namespace phalanx {
namespace {

constexpr double kZ = 1.959964;

// The two-sided 95% point of Student's t: exact for few degrees of freedom, then Fisher's series.
double StudentT(size_t freedom) {
  constexpr std::array kFew = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
  if (freedom <= kFew.size()) return kFew[freedom - 1];
  const auto n = static_cast<double>(freedom);
  return kZ + (std::pow(kZ, 3) + kZ) / (4 * n) +
         (5 * std::pow(kZ, 5) + 16 * std::pow(kZ, 3) + 3 * kZ) / (96 * n * n);
}

}  // namespace

Estimate EstimateShare(uint64_t successes, uint64_t trials) {
  if (trials == 0) return {0, 0, 1};
  const auto n = static_cast<double>(trials);
  const double share = static_cast<double>(successes) / n;
  const double centre = share + kZ * kZ / (2 * n);
  const double spread = kZ * std::sqrt(share * (1 - share) / n + kZ * kZ / (4 * n * n));
  const double scale = 1 + kZ * kZ / n;
  return {share, std::max(0.0, (centre - spread) / scale),
          std::min(1.0, (centre + spread) / scale)};
}

Estimate EstimateMean(std::span<const double> samples) {
  if (samples.empty()) return {};
  const auto n = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / n;
  if (samples.size() == 1) return {mean, mean, mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double spread = StudentT(samples.size() - 1) * std::sqrt(squares / (n - 1) / n);
  return {mean, mean - spread, mean + spread};
}

double Percentile(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  std::ranges::sort(samples);
  const auto rank = static_cast<size_t>(std::ceil(share * static_cast<double>(samples.size())));
  return samples[std::clamp<size_t>(rank, 1, samples.size()) - 1];
}

Json EstimateJson(const Estimate& estimate) {
  return {{"mean", Rounded(estimate.value, 4)},
          {"low", Rounded(estimate.low, 4)},
          {"high", Rounded(estimate.high, 4)}};
}

}  // namespace phalanx
