#include "stream/region_codec.h"

#include <algorithm>
#include <cstdint>

namespace phalanx {
namespace {

// Each of the first four is an order of Golomb code.
constexpr int kVelocityOrder = 2;
constexpr int kNewPositionOrder = 6;
constexpr int kAnimationAgeOrder = 2;
constexpr int kHealthOrder = 2;
constexpr int kCategoryBits = 3;
constexpr int kTeamBits = 4;
constexpr int kUnitBits = 16;
constexpr int kAliasBits = 32;
// An animation that is older than this has long been on its last frame, or loops.
constexpr int64_t kMaxAnimationAge = 1000;
// Twice the largest map. It keeps arithmetic on hostile input far from overflow.
constexpr int32_t kMaxCoordinate = 1 << 22;

constexpr Montage kLikeliestMontage{.slot = SlotNumber(Category::kAttack, 0)};

// The changed seats are given by the gaps between them, whose mean follows from their count.
int GapOrder(uint32_t changed) {
  return changed <= 2 ? 3 : changed <= 5 ? 2 : changed <= 10 ? 1 : 0;
}

TrackPoint InSteps(TrackPoint point, int32_t step) {
  return {NearestSteps(point.x, step), NearestSteps(point.y, step)};
}

bool SameMotion(const Track& a, const Track& b) {
  return a.anchor == b.anchor && a.velocity == b.velocity && a.anchored == b.anchored;
}

// Where a track's new anchor is expected. The change of velocity began, on average, an update
// before it was noticed.
TrackPoint ExpectedAnchor(const Track& old, const Track& track, UpdateNumber now) {
  const TrackPoint at = old.At(track.anchored != 0 ? track.anchored : now - 1);
  return {at.x + track.velocity.x - old.velocity.x, at.y + track.velocity.y - old.velocity.y};
}

class Encoder {
 public:
  Encoder(Precision precision, StreamMoment now, BitWriter& out)
      : precision_(precision), now_(now), out_(out) {}

  void Seat(const Track& old, const Track& track) {
    if (out_.PutFlag(track.alias == old.alias)) {
      Change(old, track);
    } else if (out_.PutFlag(track.alias != 0)) {
      Arrival(track);
    }
  }

 private:
  void Arrival(const Track& track) {
    if (!out_.PutFlag(track.alias == arrival_.alias + 1)) out_.Put(track.alias, kAliasBits);
    if (!out_.PutFlag(track.team == arrival_.team && track.unit == arrival_.unit)) {
      out_.Put(track.team, kTeamBits);
      out_.Put(track.unit, kUnitBits);
    }
    Velocity(arrival_, track, arrival_.velocity);
    Offset(track.anchor, arrival_.anchor, AnchorStep(precision_), kNewPositionOrder);
    out_.Put(track.yaw, Track::kYawBits);
    if (!out_.PutFlag(track.health == Track::kFullHealth))
      out_.Put(track.health, Track::kHealthBits);
    Animation(track.montage);
    if (out_.PutFlag(track.altitude != 0)) out_.Put(static_cast<uint16_t>(track.altitude), 16);
    arrival_ = track;
  }

  void Change(const Track& old, const Track& track) {
    if (out_.PutFlag(!SameMotion(old, track))) {
      Velocity(old, track, last_velocity_);
      Offset(track.anchor, ExpectedAnchor(old, track, now_.update), AnchorStep(precision_), 1);
    }
    if (out_.PutFlag(track.yaw != old.yaw)) {
      // The turn goes the short way, as a signed number of kYawBits.
      constexpr int kHalf = 1 << (Track::kYawBits - 1);
      out_.PutSigned((track.yaw - old.yaw + 3 * kHalf) % (2 * kHalf) - kHalf, 3);
    }
    if (!out_.PutFlag(track.montage != old.montage || track.health != old.health ||
                      track.altitude != old.altitude)) {
      return;
    }
    if (out_.PutFlag(track.montage != old.montage)) Animation(track.montage);
    if (out_.PutFlag(track.health != old.health)) {
      out_.PutGolomb((old.health - track.health - 1) & Track::kFullHealth, kHealthOrder);
    }
    if (out_.PutFlag(track.altitude != old.altitude))
      out_.Put(static_cast<uint16_t>(track.altitude), 16);
  }

  // Neighbours start and turn together, so the last velocity written often beats the old one.
  void Velocity(const Track& old, const Track& track, TrackPoint neighbour) {
    if (!out_.PutFlag(track.anchored != 0)) return;
    out_.PutGolomb(now_.update - track.anchored, 1);
    const bool own =
        VelocityBits(track.velocity, old.velocity) <= VelocityBits(track.velocity, neighbour);
    Offset(track.velocity, out_.PutFlag(own) ? old.velocity : neighbour, VelocityStep(precision_),
           kVelocityOrder);
    last_velocity_ = track.velocity;
  }

  int VelocityBits(TrackPoint velocity, TrackPoint guess) const {
    const TrackPoint a = InSteps(velocity, VelocityStep(precision_));
    const TrackPoint b = InSteps(guess, VelocityStep(precision_));
    return GolombBits(ZigZag(a.x - b.x), kVelocityOrder) +
           GolombBits(ZigZag(a.y - b.y), kVelocityOrder);
  }

  void Offset(TrackPoint value, TrackPoint guess, int32_t step, int order) {
    out_.PutSigned(value.x / step - NearestSteps(guess.x, step), order);
    out_.PutSigned(value.y / step - NearestSteps(guess.y, step), order);
  }

  void Animation(const Montage& montage) {
    if (!out_.PutFlag(static_cast<bool>(montage))) return;
    if (!out_.PutFlag(montage.category() == montage_.category())) {
      out_.Put(static_cast<uint8_t>(montage.category()), kCategoryBits);
    }
    out_.PutGolomb(montage.slot % kSlotsPerCategory);
    if (!out_.PutFlag(montage.rate == montage_.rate && montage.loop == montage_.loop)) {
      out_.Put(montage.rate, 16);
      out_.PutFlag(montage.loop);
    }
    const int64_t age = std::clamp<int64_t>(now_.tick - montage.start, 0, kMaxAnimationAge);
    out_.PutGolomb(static_cast<uint32_t>(age), kAnimationAgeOrder);
    montage_ = montage;
  }

  Precision precision_;
  StreamMoment now_;
  BitWriter& out_;
  Track arrival_;  // The last agent that was new to its seat.
  TrackPoint last_velocity_;
  Montage montage_ = kLikeliestMontage;
};

// The mirror of Encoder, function for function.
class Decoder {
 public:
  Decoder(Precision precision, StreamMoment now, BitReader& in)
      : precision_(precision), now_(now), in_(in) {}

  Track Seat(const Track& old) {
    if (in_.GetFlag()) return Change(old);
    return in_.GetFlag() ? Arrival() : Track{};
  }

 private:
  Track Arrival() {
    Track track{.unit = arrival_.unit, .team = arrival_.team};
    track.alias = in_.GetFlag() ? arrival_.alias + 1 : in_.Get(kAliasBits);
    if (!in_.GetFlag()) {
      track.team = static_cast<uint8_t>(in_.Get(kTeamBits));
      track.unit = static_cast<uint16_t>(in_.Get(kUnitBits));
    }
    Velocity(arrival_, track, arrival_.velocity);
    track.anchor =
        Offset(arrival_.anchor, AnchorStep(precision_), kNewPositionOrder, kMaxCoordinate);
    track.yaw = static_cast<uint8_t>(in_.Get(Track::kYawBits));
    track.health =
        static_cast<uint8_t>(in_.GetFlag() ? Track::kFullHealth : in_.Get(Track::kHealthBits));
    track.montage = Animation();
    if (in_.GetFlag()) track.altitude = static_cast<int16_t>(in_.Get(16));
    return arrival_ = track;
  }

  Track Change(const Track& old) {
    Track track = old;
    if (in_.GetFlag()) {
      Velocity(old, track, last_velocity_);
      track.anchor = Offset(ExpectedAnchor(old, track, now_.update), AnchorStep(precision_), 1,
                            kMaxCoordinate);
    }
    if (in_.GetFlag()) {
      track.yaw = static_cast<uint8_t>((int64_t{old.yaw} + in_.GetSigned(3)) &
                                       ((1 << Track::kYawBits) - 1));
    }
    if (!in_.GetFlag()) return track;
    if (in_.GetFlag()) track.montage = Animation();
    if (in_.GetFlag()) {
      track.health =
          static_cast<uint8_t>((old.health - in_.GetGolomb(kHealthOrder) - 1) & Track::kFullHealth);
    }
    if (in_.GetFlag()) track.altitude = static_cast<int16_t>(in_.Get(16));
    return track;
  }

  void Velocity(const Track& old, Track& track, TrackPoint neighbour) {
    track.velocity = {};
    track.anchored = 0;
    if (!in_.GetFlag()) return;
    track.anchored = now_.update - in_.GetGolomb(1);
    const TrackPoint guess = in_.GetFlag() ? old.velocity : neighbour;
    track.velocity = Offset(guess, VelocityStep(precision_), kVelocityOrder, Track::kMaxVelocity);
    last_velocity_ = track.velocity;
  }

  TrackPoint Offset(TrackPoint guess, int32_t step, int order, int64_t limit) {
    const auto axis = [&](int32_t guessed) {
      const int64_t steps = int64_t{NearestSteps(guessed, step)} + in_.GetSigned(order);
      return static_cast<int32_t>(std::clamp(steps * step, -limit, limit));
    };
    return {axis(guess.x), axis(guess.y)};
  }

  Montage Animation() {
    if (!in_.GetFlag()) return {};
    const auto category =
        in_.GetFlag() ? montage_.category() : static_cast<Category>(in_.Get(kCategoryBits));
    montage_.slot = SlotNumber(category, in_.GetGolomb() % kSlotsPerCategory);
    if (!in_.GetFlag()) {
      montage_.rate = static_cast<uint16_t>(in_.Get(16));
      montage_.loop = in_.GetFlag();
    }
    montage_.start = now_.tick + -int64_t{in_.GetGolomb(kAnimationAgeOrder)};
    return montage_;
  }

  Precision precision_;
  StreamMoment now_;
  BitReader& in_;
  Track arrival_;
  TrackPoint last_velocity_;
  Montage montage_ = kLikeliestMontage;
};

}  // namespace

const SharedRegion& EmptyRegion() {
  static const SharedRegion empty = std::make_shared<const RegionState>();
  return empty;
}

void EncodeRegion(const RegionState& baseline, const RegionState& state, StreamMoment now,
                  BitWriter& out) {
  std::array<int, RegionState::kSeats> changed{};
  uint32_t count = 0;
  for (int seat = 0; seat < RegionState::kSeats; ++seat) {
    if (state.seats[seat] != baseline.seats[seat]) changed[count++] = seat;
  }
  out.PutFlag(state.precision == Precision::kFine);
  out.PutGolomb(count, 2);
  Encoder encoder(state.precision, now, out);
  int next = 0;
  for (const int seat : std::span(changed).first(count)) {
    out.PutGolomb(seat - next, GapOrder(count));
    encoder.Seat(baseline.seats[seat], state.seats[seat]);
    next = seat + 1;
  }
}

bool DecodeRegion(BitReader& in, StreamMoment now, RegionState& state) {
  state.precision = in.GetFlag() ? Precision::kFine : Precision::kCoarse;
  const uint32_t count = in.GetGolomb(2);
  Decoder decoder(state.precision, now, in);
  uint64_t seat = 0;
  for (uint32_t i = 0; i < count; ++i, ++seat) {
    seat += in.GetGolomb(GapOrder(count));
    if (seat >= RegionState::kSeats) return false;
    state.seats[seat] = decoder.Seat(state.seats[seat]);
  }
  return in.ok();
}

}  // namespace phalanx
