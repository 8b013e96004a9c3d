#include "stream/chain_sender.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "stream/stream_packet.h"

namespace phalanx {
namespace {

// A change of precision costs a keyframe, so a fine region stays fine a little further out.
constexpr Fixed kStayFineRadius = kFineRadius + 8_fx;
// About what a region's gap and age take.
constexpr size_t kEntryBits = 8;
// More regions than a packet can hold, as each takes some bits.
constexpr uint32_t kMostRegions = kMaxStreamPacketBytes * 8 / 2;
// The most that one shot takes.
constexpr size_t kLongestShotBytes = 48;
constexpr size_t kMostPadding = 64;
constexpr size_t kLargestBudget = size_t{384} << 10;

Precision PrecisionOf(ChainStart keyframe) {
  return keyframe == ChainStart::kFineKeyframe ? Precision::kFine : Precision::kCoarse;
}

}  // namespace

std::span<const ChainPacket> ChainSender::Write(DeltaChains& chains,
                                                const TrackPredictor& predictor,
                                                const Request& request, Scratch& scratch) {
  ChainHeader header{.moment = chains.map().now(), .epoch = epoch_};
  header.held_back = CollectEntries(chains, predictor, request.camera, scratch);
  header.held_back |=
      FitBudget(chains, predictor, std::min(request.budget, kLargestBudget) * 8, scratch);
  for (const Entry& entry : scratch.entries) {
    if (entry.start == ChainStart::kRemoval) continue;
    Held& held = scratch.held[entry.held];
    held.sent = header.moment.update;
    if (entry.age == 0) held.precision = PrecisionOf(entry.start);
  }
  held_ = scratch.held;
  return Pack(header, request, scratch);
}

void ChainSender::Restart() {
  held_.clear();
  ++epoch_;
  sequence_ = 0;
}

// Merges the regions that the client holds with those now in view.
bool ChainSender::CollectEntries(DeltaChains& chains, const TrackPredictor& predictor,
                                 const Camera& camera, Scratch& scratch) const {
  const RegionMap& map = chains.map();
  const UpdateNumber now = map.now().update;
  scratch.in_view.assign((map.region_count() + 63) / 64, 0);
  chains.index().Mark(camera, scratch.in_view);
  scratch.held.clear();
  scratch.entries.clear();
  scratch.waiting.clear();

  auto old = held_.begin();
  const auto remove_before = [&](uint32_t region) {
    for (; old != held_.end() && old->region < region; ++old) {
      if (old->sent != 0) scratch.entries.push_back({.region = old->region});
    }
  };
  bool deferred = false;
  for (uint32_t word = 0; word < scratch.in_view.size(); ++word) {
    for (uint64_t rest = scratch.in_view[word]; rest != 0; rest &= rest - 1) {
      const uint32_t region = word * 64 + std::countr_zero(rest);
      remove_before(region);
      const Held held = old != held_.end() && old->region == region ? *old++ : Held{region};
      const int64_t squared_gap = LengthSquared(map.bounds()[region].GapTo(camera.centre));
      const bool fine =
          squared_gap <= Square(held.precision == Precision::kFine ? kStayFineRadius : kFineRadius);
      const Precision precision = fine ? Precision::kFine : Precision::kCoarse;
      const DeltaChains::Head& head = chains.Follow(region, precision, predictor);
      deferred |= head.deferred;
      const auto place = static_cast<uint32_t>(scratch.held.size());
      scratch.held.push_back(held);

      const bool follows = held.sent != 0 && held.precision == precision;
      if (follows && held.sent >= head.changed) continue;
      const ChainStart start = fine ? ChainStart::kFineKeyframe : ChainStart::kCoarseKeyframe;
      if (follows && head.changed == now && held.sent >= head.base) {
        scratch.entries.push_back(
            {region, place, now - held.sent, start, squared_gap, chains.DeltaOf(head)});
      } else {
        scratch.waiting.push_back({region, place, 0, start, squared_gap});
      }
    }
  }
  remove_before(UINT32_MAX);
  return deferred;
}

// Deltas go before keyframes, because a region that misses one needs a keyframe itself.
bool ChainSender::FitBudget(DeltaChains& chains, const TrackPredictor& predictor, size_t bits,
                            Scratch& scratch) {
  std::vector<Entry>& entries = scratch.entries;
  const auto cost = [](const Entry& entry) { return kEntryBits + entry.bits.size; };
  size_t spent = 0;
  for (const Entry& entry : entries) spent += cost(entry);
  if (spent <= bits && scratch.waiting.empty()) return false;

  // If the deltas alone are too much, the furthest give way, and leave room for some keyframes.
  const bool overflows = spent > bits;
  if (overflows) {
    std::ranges::sort(entries, {}, [](const Entry& entry) {
      return std::tuple(entry.bits.size > 0, entry.squared_gap, entry.region);
    });
    for (; !entries.empty() && entries.back().bits.size > 0 && spent > bits / 4 * 3;
         entries.pop_back()) {
      spent -= cost(entries.back());
    }
  }

  // A priority accumulator: a region gains priority as it waits, up to eight times as fast near the
  // camera. Waiting counts without limit and one keyframe always goes, so no region starves.
  const UpdateNumber now = chains.map().now().update;
  std::vector<std::pair<int64_t, uint32_t>> order;
  order.reserve(scratch.waiting.size());
  for (uint32_t i = 0; const Entry& entry : scratch.waiting) {
    const int64_t metres = Sqrt(static_cast<uint64_t>(entry.squared_gap)) / Fixed::kOne;
    const int64_t nearness = std::clamp<int64_t>(320 / (metres + 1), 1, 8);
    order.emplace_back(-nearness * (now - scratch.held[entry.held].sent), i++);
  }
  std::ranges::sort(order);
  size_t chosen = 0;
  for (; chosen < order.size() && (chosen == 0 || spent < bits); ++chosen) {
    Entry& entry = entries.emplace_back(scratch.waiting[order[chosen].second]);
    entry.bits = chains.Keyframe(entry.region, PrecisionOf(entry.start), predictor);
    spent += cost(entry);
  }
  // Unless they have overflowed, the entries before the keyframes are still in order.
  const auto keyframes =
      overflows ? entries.begin() : entries.end() - static_cast<ptrdiff_t>(chosen);
  std::ranges::sort(keyframes, entries.end(), {}, &Entry::region);
  scratch.waiting.clear();
  std::ranges::merge(entries.begin(), keyframes, keyframes, entries.end(),
                     std::back_inserter(scratch.waiting), {}, &Entry::region, &Entry::region);
  entries.swap(scratch.waiting);
  return overflows || chosen < order.size();
}

std::span<const ChainPacket> ChainSender::Pack(ChainHeader header, const Request& request,
                                               Scratch& scratch) {
  std::span<const uint32_t> shots = request.chosen_shots;
  header.is_empty = scratch.entries.empty() && shots.empty();
  BitWriter& body = scratch.body;
  BitWriter& packet = scratch.packet;
  size_t count = 0;
  for (auto next = scratch.entries.begin(); !header.is_last; ++count) {
    header.sequence = header.is_empty ? sequence_ : sequence_++;
    header.regions = kMostRegions;
    packet.Clear();
    header.Write(packet);
    const size_t room = kMaxStreamPacketBytes * 8 - packet.size();

    body.Clear();
    const bool has_shots = !shots.empty();
    if (has_shots) {
      request.shots->Write(shots, room / 8 - kLongestShotBytes, body);
    } else if (!header.is_empty) {
      body.PutFlag(false);  // The end of no shots.
    }
    header.regions = 0;
    for (uint32_t gap_from = 0; next != scratch.entries.end(); gap_from = next++->region + 1) {
      const uint32_t gap = next->region - gap_from;
      const size_t framing = GolombBits(gap) + 1 + (next->age == 1 ? 0 : GolombBits(next->age, 2)) +
                             (next->age == 0 ? 2 : 0);
      if ((has_shots || header.regions > 0) && body.size() + framing + next->bits.size > room)
        break;
      ++header.regions;
      body.PutGolomb(gap);
      if (!body.PutFlag(next->age == 1)) body.PutGolomb(next->age, 2);
      if (next->age == 0) body.Put(static_cast<uint64_t>(next->start), 2);
      body.Append(next->bits);
    }

    header.is_last = next == scratch.entries.end() && shots.empty();
    packet.Clear();
    header.Write(packet);
    packet.Append(body);
    if (count == scratch.packets.size()) scratch.packets.emplace_back();
    auto& [bytes, needs_repair] = scratch.packets[count];
    const std::span<const uint8_t> written = packet.span().bytes.first((packet.size() + 7) / 8);
    bytes.assign(written.begin(), written.end());
    // Before a keyframe that did not fit, padding could cost more than a burst saves.
    if (!header.is_last && bytes.size() >= kMaxStreamPacketBytes - kMostPadding)
      bytes.resize(std::max(bytes.size(), kMaxStreamPacketBytes));
    needs_repair = !header.is_empty;
  }
  return std::span(scratch.packets).first(count);
}

}  // namespace phalanx
