#include "stream/stream_receiver.h"

#include <algorithm>
#include <utility>

#include "stream/region_codec.h"
#include "stream/stream_packet.h"

namespace phalanx {
namespace {

// There are never more regions than agents.
constexpr uint64_t kMaxRegions = uint64_t{1} << 21;
// More than the sender can have in flight.
constexpr size_t kMaxVersions = 40;

SeenAgent Reveal(const Track& track, UpdateNumber now) {
  return {.alias = track.alias,
          .unit = track.unit,
          .team = track.team,
          .position = track.At(now).Metres(),
          .step = track.velocity.Metres(),
          .altitude = Fixed::Ratio(track.altitude, Track::kAltitudePerMetre),
          .yaw = track.Facing(),
          .health = Fixed::Ratio(track.health, Track::kFullHealth),
          .montage = track.montage};
}

}  // namespace

bool StreamReceiver::Read(std::span<const uint8_t> packet, std::vector<uint32_t>& missing) {
  BitReader in(packet);
  const StreamHeader header = StreamHeader::Read(in);
  const UpdateNumber update = header.moment.update;
  bool decoded_all = true;
  for (uint64_t region = 0; const uint32_t gap = in.GetGolomb(1); ++region) {
    region += gap - 1;
    if (region >= kMaxRegions) return false;
    History& history = regions_[static_cast<uint32_t>(region)];
    const uint32_t age = in.GetGolomb(2);
    const auto baseline = std::ranges::find(history, update - age, &Version::update);
    const bool has_baseline = age != 0 && baseline != history.end();

    RegionState state = has_baseline ? *baseline->state : *EmptyRegion();
    if (!DecodeRegion(in, header.moment, state)) return false;
    if (age != 0 && !has_baseline) {
      missing.push_back(static_cast<uint32_t>(region));
      decoded_all = false;
      continue;
    }
    const bool empty = state.seats == EmptyRegion()->seats;
    Store(history, age == 0 ? 0 : update - age,
          {update, empty ? EmptyRegion() : std::make_shared<const RegionState>(state)});
  }
  if (!in.ok()) return false;

  if (update > now_.update) {
    now_ = header.moment;
    packets_heard_ = packets_expected_ = 0;
  }
  if (update == now_.update) {
    packets_heard_ += decoded_all ? 1 : 0;
    if (header.completes) packets_expected_ = header.index + 1;
  }
  return true;
}

void StreamReceiver::Store(History& history, UpdateNumber baseline, Version version) {
  const auto place = std::ranges::lower_bound(history, version.update, {}, &Version::update);
  if (place != history.end() && place->update == version.update) return;
  history.insert(place, std::move(version));
  // The sender never goes back to an older baseline, but a packet that was overtaken may use one.
  constexpr ptrdiff_t kSpare = 2;
  const auto used = std::ranges::lower_bound(history, baseline, {}, &Version::update);
  if (used - history.begin() > kSpare) history.erase(history.begin(), used - kSpare);
  // While acks are lost the sender keeps to one baseline, so what goes is the version after it.
  if (history.size() > kMaxVersions) history.erase(history.begin() + kSpare + 1);
}

size_t StreamReceiver::CountLiving() const {
  size_t count = 0;
  for (const auto& [region, history] : regions_) {
    if (history.empty()) continue;
    count += std::ranges::count_if(history.back().state->seats,
                                   [](const Track& track) { return track.health > 0; });
  }
  return count;
}

std::vector<SeenAgent> StreamReceiver::Agents() const {
  // An agent that has changed region is in both until both arrive. The fresher news wins.
  std::vector<std::pair<uint64_t, const Track*>> tracks;
  for (const auto& [region, history] : regions_) {
    if (history.empty()) continue;
    for (const Track& track : history.back().state->seats) {
      if (track.alias != 0)
        tracks.emplace_back(uint64_t{track.alias} << 32 | ~history.back().update, &track);
    }
  }
  std::ranges::sort(tracks, {}, [](const auto& entry) { return entry.first; });
  std::vector<SeenAgent> agents;
  agents.reserve(tracks.size());
  for (const auto& [order, track] : tracks) {
    if (agents.empty() || agents.back().alias != track->alias)
      agents.push_back(Reveal(*track, now_.update));
  }
  return agents;
}

}  // namespace phalanx
