#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "stream/region_model.h"

namespace phalanx {

// The Coder with which a RegionModel encodes or decodes. It adapts a context after each bit, as a
// region's agents are mostly all marching or all fighting.
template <class Direction>
struct AdaptiveCoder {
  static constexpr int kAdaptationWindow = 24;

  [[gnu::always_inline]] bool CodeBit(Probability& probability, bool bit) {
    bit = direction.Code(probability, bit);
    probability = static_cast<Probability>(
        probability + ((bit ? UINT16_MAX - 64 : 64) - probability) / kAdaptationWindow);
    return bit;
  }
  bool CodeBypassBit(bool bit) { return direction.Code(1 << 15, bit); }
  void Begin(FieldGroup /*group*/) {}

  Direction direction;
};

// Turns tables of trained probabilities, in 256ths, into the contexts that a delta starts with.
template <class Contexts, size_t kTables, size_t kCount>
std::array<Contexts, kTables> ExpandProbabilities(
    const std::array<std::array<uint8_t, kCount>, kTables>& tables) {
  std::array<Contexts, kTables> contexts{};
  for (size_t table = 0; table < kTables; ++table) {
    std::array<Probability, kCount> probabilities{};
    for (size_t i = 0; i < kCount; ++i)
      probabilities[i] = static_cast<Probability>(tables[table][i] * 256 + 128);
    contexts[table] = std::bit_cast<Contexts>(probabilities);
  }
  return contexts;
}

}  // namespace phalanx
