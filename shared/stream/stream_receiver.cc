#include "stream/stream_receiver.h"

#include <algorithm>
#include <utility>

#include "stream/region_codec.h"

namespace phalanx {
namespace {

// There are never more regions than agents.
constexpr uint64_t kMaxRegions = uint64_t{1} << 21;
// More than the sender can have in flight.
constexpr size_t kMaxVersions = 40;

SeenAgent ToSeenAgent(const TrackPredictor& predictor, const Track& track, StreamMoment now) {
  const auto level = [&](size_t i) {
    return static_cast<uint8_t>(track.render.levels[i] * RenderTrack::kStep);
  };
  return {.alias = track.alias,
          .unit = track.unit,
          .team = track.team,
          .position = predictor.Locate(track, now).Metres(),
          .step = track.velocity.Metres(),
          .altitude = Fixed::Ratio(track.altitude, Track::kAltitudePerMetre),
          .yaw = track.Facing(),
          .health = Fixed::Ratio(track.health, Track::kFullHealth),
          .montage = predictor.Playing(track, now.tick),
          .root_motion = predictor.IsRunning(track.root_motion, now.tick) ? track.root_motion
                                                                          : RootMotionTrack{},
          .pose = track.pose,
          .glow = predictor.Glow(now.update - track.struck),
          .dissolve = level(0),
          .elements = {level(1), level(2), level(3)},
          .translucent = track.render.translucent};
}

}  // namespace

bool StreamReceiver::Read(std::span<const uint8_t> packet) {
  BitReader in(packet);
  const StreamHeader header = StreamHeader::Read(in);
  if (!in.ok() || header.index >= kMaxPacketsPerUpdate) return false;
  const UpdateNumber update = header.moment.update;
  if (update < now_.update && now_.update - update >= kMaxVersions) return true;
  Arrivals& arrivals = Note(header);

  uint64_t region = 0;
  for (uint32_t i = 0; i < header.regions; ++i, ++region) {
    region += in.GetGolomb();
    const uint32_t age = in.GetFlag() ? 1 : in.GetGolomb(2);
    if (!in.ok() || region >= kMaxRegions) return false;
    History& history = regions_[static_cast<uint32_t>(region)];
    const auto baseline = std::ranges::find(history, update - age, &Version::update);
    if (age != 0 && baseline == history.end()) {
      // A delta's length is known only by decoding it against its baseline, so the rest of the
      // packet is unreadable.
      lost_ = lost_ || (header.unacked_window == 0 && update == now_.update);
      return true;
    }
    auto state = std::make_shared<RegionState>(age != 0 ? *baseline->state : *EmptyRegion());
    if (!DecodeRegion(*predictor_, in, header.moment, *state)) return false;
    uint32_t in_region = 0;
    uint32_t living = 0;
    for (const Track& track : state->entries) {
      in_region |= track.alias;
      living += track.health > 0 ? 1 : 0;
    }
    Store(history,
          update - std::min(std::max({age, header.unacked_window, age == 0 ? update : 0}), update),
          {update, living, in_region == 0 ? EmptyRegion() : std::move(state)});
  }
  arrivals.decoded[header.index] = true;
  return true;
}

StreamReceiver::Arrivals& StreamReceiver::Note(const StreamHeader& header) {
  if (header.moment.update > now_.update) {
    now_ = header.moment;
    lost_ = false;
    std::erase_if(arrivals_,
                  [this](const auto& entry) { return now_.update - entry.first >= kMaxVersions; });
  }
  ++packets_read_;
  ack_due_ = true;
  Arrivals& arrivals = arrivals_[header.moment.update];
  arrivals.decoded.resize(std::max<size_t>(arrivals.decoded.size(), header.index + 1));
  if (header.is_last) arrivals.last = header;
  return arrivals;
}

void StreamReceiver::Store(History& history, UpdateNumber oldest_needed, Version version) const {
  const auto place = std::ranges::lower_bound(history, version.update, {}, &Version::update);
  if (place != history.end() && place->update == version.update) return;
  history.insert(place, std::move(version));
  // Keeps the version that was current at that update, and one more for a reordered packet.
  constexpr ptrdiff_t kKept = 2;
  const auto after =
      std::ranges::upper_bound(history, std::min(oldest_needed, keep_from_), {}, &Version::update);
  if (after - history.begin() > kKept) history.erase(history.begin(), after - kKept);
  if (history.size() <= kMaxVersions) return;
  // While acks are lost the sender keeps using one baseline, so some other version is evicted.
  const bool holds_baseline = oldest_needed != 0 && history[kKept].update > oldest_needed;
  history.erase(history.begin() + (holds_baseline ? kKept : 0));
}

std::optional<StreamAck> StreamReceiver::TakeAck() {
  if (!std::exchange(ack_due_, false)) return std::nullopt;
  StreamAck ack{now_.update, lost_};
  for (uint32_t age = 0; age < StreamAck::kUpdates; ++age) {
    const auto found = arrivals_.find(now_.update - age);
    ack.decoded.push_back(found != arrivals_.end() ? found->second.decoded : std::vector<bool>());
  }
  return ack;
}

bool StreamReceiver::Arrivals::IsWhole() const {
  return last && std::find(decoded.begin(), decoded.end(), false) == decoded.end();
}

bool StreamReceiver::IsCurrent() const {
  const auto is_whole = [this](UpdateNumber update) {
    const auto found = arrivals_.find(update);
    return found != arrivals_.end() && found->second.IsWhole();
  };
  if (!is_whole(now_.update)) return false;
  const StreamHeader& last = *arrivals_.at(now_.update).last;
  for (uint32_t age = 1; age < last.unacked_window; ++age) {
    if (!is_whole(now_.update - age)) return false;
  }
  return !last.held_back;
}

size_t StreamReceiver::CountLiving() const {
  size_t count = 0;
  for (const auto& [region, history] : regions_) {
    if (!history.empty()) count += history.back().living;
  }
  return count;
}

std::vector<SeenAgent> StreamReceiver::AgentsAt(StreamMoment moment) const {
  // An agent that has changed region is in both until both deltas arrive. The newer track wins.
  std::vector<std::pair<uint64_t, const Track*>> tracks;
  for (const auto& [region, history] : regions_) {
    const auto after = std::ranges::upper_bound(history, moment.update, {}, &Version::update);
    if (after == history.begin()) continue;
    const Version& version = *std::prev(after);
    for (const Track& track : version.state->entries) {
      if (track.alias != 0)
        tracks.emplace_back(uint64_t{track.alias} << 32 | ~version.update, &track);
    }
  }
  std::ranges::sort(tracks, {}, [](const auto& entry) { return entry.first; });
  std::vector<SeenAgent> agents;
  agents.reserve(tracks.size());
  for (const auto& [order, track] : tracks) {
    if (agents.empty() || agents.back().alias != track->alias)
      agents.push_back(ToSeenAgent(*predictor_, *track, moment));
  }
  return agents;
}

}  // namespace phalanx
