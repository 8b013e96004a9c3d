// Congestion control and pacing for the bulk channel: a token bucket whose rate follows queueing
// delay and loss.
//
// 1. Pacing. Credit accrues at the current rate, up to a small burst, and each packet spends one.
//    Packets in flight are also capped at about the bandwidth-delay product.
// 2. Measurement. Time is cut into rounds of at least one round trip. A round is congested if its
//    least round trip exceeds the path's by more than 30 ms plus a jitter allowance, or if its loss
//    is clearly above the background loss of the last ten rounds.
// 3. Increase. A clear round that used all of its credit multiplies the rate: by 2 in slow start,
//    and after a cut by 1.05 at first and then by more each round.
// 4. Decrease. A congested round cuts the rate to 0.8 of what the path delivered. The next round is
//    ignored, as its packets were sent before the cut.

#include "net/pacer.h"

#include <algorithm>
#include <cmath>

namespace phalanx {
namespace {

using std::chrono::milliseconds;

// In packets a second, of about 1 KiB each.
constexpr double kMinRate = 32;
constexpr double kMaxRate = 24'000;
// A burst of this many packets fits a default socket buffer.
constexpr double kMaxBurst = 64;
constexpr double kMinInFlight = 16;

constexpr NetTime kMinRound = milliseconds(25);
constexpr NetTime kMaxRound = milliseconds(750);
// Rounds are short while the rate doubles, and then long enough to tell small changes in loss.
constexpr int kStartingOutcomes = 16;
constexpr int kSteadyOutcomes = 96;
constexpr NetTime kMaxQueueDelay = milliseconds(30);
constexpr double kMaxBackgroundLoss = 0.5;
constexpr double kLeastGrowth = 0.05;

double Seconds(NetTime time) { return std::chrono::duration<double>(time).count(); }

}  // namespace

void BulkPacer::Update(NetTime now, NetTime round_trip) {
  const double burst = std::clamp(rate_ * 0.04, 2.0, kMaxBurst);
  credit_ = std::min(burst, credit_ + rate_ * Seconds(now - last_update_));
  last_update_ = now;

  const int outcomes = round_.delivered + round_.lost;
  const bool enough = outcomes >= (slow_start_ ? kStartingOutcomes : kSteadyOutcomes) ||
                      now - round_.start >= kMaxRound;
  if (outcomes == 0) {
    round_.start = now;
  } else if (enough && now - round_.start >= std::max(round_trip, kMinRound)) {
    EndRound(Seconds(now - round_.start));
    round_ = {.start = now};
  }
}

bool BulkPacer::TrySend(int64_t in_flight) {
  // Congestion is seen only when a round ends. This cap keeps a deep queue from filling meanwhile.
  const NetTime path = std::min(least_round_trip_, kMaxRound) + QueueAllowance();
  if (static_cast<double>(in_flight) > kMinInFlight + rate_ * Seconds(path)) return false;
  if (credit_ < 1) {
    round_.held_back = true;
    return false;
  }
  credit_ -= 1;
  return true;
}

void BulkPacer::OnRoundTrip(NetTime sample) {
  // The change from one sample to the next measures jitter and hardly sees a growing queue.
  if (least_round_trip_ != NetTime::max()) {
    jitter_ += (std::chrono::abs(sample - last_round_trip_) - jitter_) / 8;
  }
  last_round_trip_ = sample;
  round_.least_round_trip = std::min(round_.least_round_trip, sample);
  least_round_trip_ = std::min(least_round_trip_, sample);
}

NetTime BulkPacer::QueueAllowance() const { return kMaxQueueDelay + 3 * jitter_; }

void BulkPacer::EndRound(double seconds) {
  const double outcomes = round_.delivered + round_.lost;
  const double loss = round_.lost / outcomes;
  // Two standard errors: a short round says little about the true loss.
  const double smoothed = (round_.lost + 2) / (outcomes + 4);
  const double margin = 2 * std::sqrt(smoothed * (1 - smoothed) / outcomes);
  const double background = std::min(std::ranges::min(loss_ceilings_), kMaxBackgroundLoss);
  std::shift_right(loss_ceilings_.begin(), loss_ceilings_.end(), 1);
  loss_ceilings_.front() = loss + margin;

  // Jitter delays some packets of a round; only a queue delays them all.
  const bool queueing = round_.least_round_trip != NetTime::max() &&
                        round_.least_round_trip - least_round_trip_ > QueueAllowance();
  const bool congested = queueing || loss - margin > background;
  // A longer route looks like a queue that even the least rate does not drain.
  if (queueing && rate_ == kMinRate) least_round_trip_ = round_.least_round_trip;

  if (cut_last_round_) {
    cut_last_round_ = false;  // This round's packets left before the cut.
  } else if (congested) {
    const double carried = round_.delivered / seconds / (1 - std::min(loss, 0.75 * background));
    rate_ = 0.8 * std::min(rate_, carried);
    slow_start_ = false;
    growth_ = kLeastGrowth;
    cut_last_round_ = true;
  } else if (round_.held_back) {
    rate_ *= 1 + growth_;
    growth_ = std::min(1.0, growth_ * 1.3);
  }
  rate_ = std::clamp(rate_, kMinRate, kMaxRate);
}

}  // namespace phalanx
