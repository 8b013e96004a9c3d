#include "stream/chain_reader.h"

#include <memory>

#include "stream/chain_codec.h"

namespace phalanx {
namespace {

// More than a sender has unacked before it starts a new epoch.
constexpr uint64_t kWindow = 1 << 16;

}  // namespace

bool ChainReader::Read(std::span<const uint8_t> packet, const TrackPredictor& predictor,
                       RegionHistory& regions) {
  BitReader in(packet);
  const ChainHeader header = ChainHeader::Read(in);
  if (!in.ok() || header.moment.update == 0) return false;
  if (header.epoch < epoch_) return true;
  if (header.epoch > epoch_) {
    epoch_ = header.epoch;
    next_ = settled_ = 0;
    pending_.clear();
    regions.Clear();
  }
  if (header.sequence >= next_ + kWindow) return false;
  if (header.moment.update > now_.update) {
    now_ = header.moment;
    last_.reset();
  }
  if (header.is_last && header.moment.update == now_.update) last_ = header;
  if (header.is_empty || header.sequence < next_ || pending_.contains(header.sequence)) return true;

  if (!ReadShots(header.moment.tick, in, shots_)) return false;
  Pending arrival{header.moment, {packet.begin(), packet.end()}, in.position(), header.regions};
  // It may bring the baselines that later packets wait for.
  for (auto next = pending_.emplace(header.sequence, std::move(arrival)).first;
       next != pending_.end(); ++next) {
    if (!Decode(next->second, predictor, regions)) return false;
  }
  for (; !pending_.empty() && pending_.begin()->first == next_; pending_.erase(next_++)) {
    // Nothing before this packet is missing, so it names a baseline that was never sent.
    if (pending_.begin()->second.regions > 0) return false;
    settled_ = pending_.begin()->second.moment.update;
  }
  return true;
}

bool ChainReader::Decode(Pending& packet, const TrackPredictor& predictor,
                         RegionHistory& regions) const {
  BitReader in(packet.bytes);
  in.Skip(packet.position);
  const UpdateNumber update = packet.moment.update;
  for (; packet.regions > 0; --packet.regions) {
    const uint64_t region = packet.gap_from + in.GetGolomb();
    const uint32_t age = in.GetFlag() ? 1 : in.GetGolomb(2);
    const auto start = static_cast<ChainStart>(age == 0 ? in.Get(2) : 0);
    if (!in.ok() || region >= RegionHistory::kMaxRegions || start > ChainStart::kRemoval)
      return false;
    SharedRegion state = EmptyRegion();
    if (start != ChainStart::kRemoval) {
      const RegionState* baseline =
          age != 0 ? regions.Find(static_cast<uint32_t>(region), update - age) : state.get();
      if (baseline == nullptr) return true;
      auto next = std::make_shared<RegionState>(*baseline);
      if (start == ChainStart::kFineKeyframe) next->precision = Precision::kFine;
      if (!DecodeChanges(predictor, in, age == 0, packet.moment, *next)) return false;
      state = std::move(next);
    }
    regions.Add(static_cast<uint32_t>(region), update, std::move(state));
    regions.ForgetBefore(static_cast<uint32_t>(region), settled_);
    packet.position = in.position();
    packet.gap_from = region + 1;
  }
  return true;
}

}  // namespace phalanx
