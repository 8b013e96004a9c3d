#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "sim/content/limits.h"
#include "stream/odds.h"
#include "stream/sighting.h"

namespace phalanx {

enum class Topic : uint8_t { kSeats, kAnimation, kHealth, kYaw, kSource, kMotion, kLooks };

// The definition of a region's code, as a series of yes-or-no questions, each with its odds.
//
// One text serves both directions. An encoder answers from `truth` and a decoder from its bits, so
// a function may use `truth` only to form a question, and must build its result from the answers.
// A Coder has:
//   bool Ask(Chance& chance, bool answer);  which may then adapt the chance
//   bool Toss(bool answer);                 at even odds
//   void Begin(Topic);                      for those that keep accounts
template <class Coder>
class RegionModel {
 public:
  RegionModel(Coder& coder, Odds& odds, const Playbook& playbook, Precision precision,
              StreamMoment now)
      : coder_(coder),
        odds_(odds),
        playbook_(playbook),
        precision_(precision),
        fine_(precision == Precision::kFine),
        now_(now) {}

  Track Seat(const Track& old, const Track& truth) {
    coder_.Begin(Topic::kSeats);
    const int fate = old.health != 0 ? 0 : old.looks.levels[0] < 3 ? 1 : 2;
    if (old.alias != 0 && !Ask(odds_.leaves[fate], truth.alias != old.alias))
      return Change(old, truth);
    arrived_ = Ask(odds_.arrives[old.alias != 0 ? 2 : arrived_], truth.alias != 0);
    return arrived_ ? Arrival(truth) : Track{};
  }

 private:
  // Twice the largest map. It keeps arithmetic on hostile input far from overflow.
  static constexpr int32_t kFurthest = 1 << 22;
  static constexpr int kYawMask = (1 << Track::kYawBits) - 1;

  // What a montage is or what has just begun: nothing, an attack, a flinch, a death or another.
  static int KindOf(const Montage& montage) {
    if (!montage) return 0;
    const Category category = montage.category();
    return category == Category::kAttack  ? 1
           : category == Category::kHit   ? 2
           : category == Category::kDeath ? 3
                                          : 4;
  }

  // An agent that is new to its seat is told of in full, by way of the last such.
  Track Arrival(const Track& truth) {
    Track track{.unit = arrival_.unit, .team = arrival_.team};
    const auto gap = static_cast<int32_t>(truth.alias - arrival_.alias - 1);
    track.alias = arrival_.alias + 1 + Signed(odds_.alias, gap);
    if (Ask(odds_.newcomer[0], truth.team != track.team || truth.unit != track.unit)) {
      track.team = static_cast<uint8_t>(Number(odds_.rare, truth.team) % kMaxTeams);
      track.unit = static_cast<uint16_t>(Number(odds_.rare, truth.unit));
    }
    track.yaw = static_cast<uint8_t>(Ask(odds_.newcomer[1], truth.yaw == arrival_.yaw)
                                         ? arrival_.yaw
                                         : Bits(Track::kYawBits, truth.yaw));
    track.turned = Recall(odds_.newcomer[2], truth.turned);
    if (Since(track.turned) <= 1) track.spin = static_cast<int8_t>(Signed(odds_.rare, truth.spin));
    track.health = static_cast<uint8_t>(Ask(odds_.newcomer[3], truth.health == Track::kFullHealth)
                                            ? Track::kFullHealth
                                            : Bits(Track::kHealthBits, truth.health));
    track.struck = Recall(odds_.newcomer[4], truth.struck);
    if (Ask(odds_.newcomer[5], static_cast<bool>(truth.montage)))
      track.montage = NewMontage({}, truth.montage);
    track.ride = NewRide(odds_.newcomer[6], track, truth.ride);
    if (Ask(odds_.newcomer[7], truth.is_moving()))
      track.velocity = Velocity(arrival_, track, truth.velocity);
    track.anchored = Anchored(track, truth);
    track.anchor = Point(odds_.placement, odds_.placement, truth.anchor, arrival_.anchor,
                         AnchorStep(precision_), kFurthest);
    Appearance(track, truth);
    Match(track, truth);
    return arrival_ = track;
  }

  // Each answer sets the odds of the next: a flinch goes with a wound, and a swing with a lunge.
  Track Change(const Track& old, const Track& truth) {
    Track track = old;
    coder_.Begin(Topic::kAnimation);
    // Blows fall at a steady pace, so the time since the last says much about the next.
    const int64_t wait =
        std::clamp<int64_t>((now_.tick - old.montage.start) / playbook_.ticks_per_update(), 0, 21);
    const bool animated =
        Ask(odds_.montage[KindOf(old.montage)][old.montage ? wait : old.is_moving()],
            truth.montage != old.montage);
    if (animated) track.montage = NewMontage(old.montage, truth.montage);
    const int event = animated ? std::min(KindOf(track.montage), 3) : 0;

    coder_.Begin(Topic::kHealth);
    const uint32_t calm = Since(old.struck);
    const int rhythm = old.health == 0          ? 5
                       : calm == Track::kMemory ? 4
                                                : static_cast<int>(calm / 5);
    const bool struck = Ask(odds_.struck[event][rhythm], truth.struck != old.struck);
    if (struck) track.struck = Lately(truth.struck);
    if (Ask(odds_.health[event][struck], truth.health != old.health))
      Wound(event == 3, track, truth);

    coder_.Begin(Topic::kYaw);
    const int activity = event == 1 ? 2 : playbook_.Playing(track, now_.tick) ? 1 : 0;
    const bool turned = Turn(activity, track, truth);

    coder_.Begin(Topic::kSource);
    const int riding = !old.ride ? 0 : playbook_.IsRunning(old.ride, now_.tick) ? 1 : 2;
    const bool remounted = Ask(odds_.ride[riding][event], truth.ride != old.ride);
    if (remounted)
      track.ride = NewRide(odds_.has_ride[event == 1 ? 2 : riding != 0], track, truth.ride);

    coder_.Begin(Topic::kMotion);
    const uint32_t held = Since(old.anchored);
    const int tenure = held <= 1 ? 0 : held <= 3 ? 1 : held <= 12 ? 2 : 3;
    const bool moved = truth.anchor != old.anchor || truth.velocity != old.velocity ||
                       truth.anchored != old.anchored;
    if (remounted ||
        Ask(odds_.motion[fine_][tenure][old.is_moving()][riding == 1 ? 2 : activity != 0][turned],
            moved)) {
      Move(activity != 0, old, track, truth);
    }
    Appearance(track, truth);
    Match(track, truth);
    return track;
  }

  // Most units have no matcher, and pay nothing.
  void Match(Track& track, const Track& truth) {
    if (!playbook_.HasMatcher(track.unit)) return;
    coder_.Begin(Topic::kAnimation);
    if (!Ask(odds_.pace, truth.pace != track.pace)) return;
    Pace& pace = track.pace;
    pace.told =
        now_.tick + -int64_t{Number(odds_.age, static_cast<uint32_t>(now_.tick - truth.pace.told))};
    if (!Ask(odds_.same_run, truth.pace.run == pace.run))
      pace.run = Ref<PoseRun>::At(Number(odds_.run, truth.pace.run.index));
    pace.step = static_cast<uint16_t>(Number(odds_.run_step, truth.pace.step));
    pace.rate = static_cast<uint8_t>(
        Pace::kRateOne + Signed(odds_.run_rate, truth.pace.rate - Pace::kRateOne) % 256);
  }

  Montage NewMontage(const Montage& old, const Montage& truth) {
    // A binary tree over the categories. Idle is never a montage, so it stands for none.
    const auto category = static_cast<uint32_t>(truth ? truth.category() : Category::kIdle);
    uint32_t node = 1;
    for (int bit = 2; bit >= 0; --bit)
      node = node * 2 + Ask(odds_.category[KindOf(old)][node], (category >> bit & 1) != 0);
    if (node == 8) return {};

    uint32_t pick = 0;
    while (pick + 1 < kSlotsPerCategory &&
           !Ask(odds_.same_pick[node % 8 == 4 ? std::min(pick, 1U) : 2 + std::min(pick, 1U)],
                truth.slot % kSlotsPerCategory == pick))
      ++pick;
    Montage montage{.slot = SlotNumber(static_cast<Category>(node % 8), pick)};
    const bool falls = montage.category() == Category::kFall;
    montage.loop = falls;
    if (!Ask(odds_.same_rate, truth.rate == montage.rate && truth.loop == falls)) {
      montage.rate = static_cast<uint16_t>(std::max(Bits(16, truth.rate), 1U));
      montage.loop = coder_.Toss(truth.loop);
    }
    // Agents think in turns, so an attack tends to start at the same point of an update as the
    // last.
    const bool in_step = KindOf(old) == 1 && KindOf(montage) == 1;
    const int64_t age = now_.tick - truth.start;
    NumberOdds& odds = odds_.montage_age[in_step ? 1 + std::abs(now_.tick - old.start) % 3 : 0];
    montage.start = now_.tick + -int64_t{Number(odds, static_cast<uint32_t>(age))};
    return montage;
  }

  void Wound(bool dies, Track& track, const Track& truth) {
    const int expected = dies ? 0 : track.health - last_damage_;
    const int health = expected - Signed(odds_.damage[dies], expected - truth.health) % 64;
    if (!dies) last_damage_ = track.health - (health & Track::kFullHealth);
    track.health = static_cast<uint8_t>(health & Track::kFullHealth);
  }

  // An agent that has just turned at full speed mostly goes on the same way.
  bool Turn(int activity, Track& track, const Track& truth) {
    const int spin = Since(track.turned) <= 1 ? track.spin : 0;
    const int speed = spin == 0 ? 0 : std::abs(spin) < 5 ? 1 : 2;
    const bool quiet = Since(track.turned) > 8;
    if (!Ask(odds_.yaw[speed][track.is_moving()][activity][quiet],
             truth.turned != track.turned || truth.yaw != track.yaw))
      return false;
    const int way = spin < 0 ? -1 : 1;
    NumberOdds& odds = odds_.turn[speed != 0 ? speed + 1 : track.is_moving()];
    const int turn = way * (Signed(odds, way * YawBetween(track.yaw, truth.yaw)) % 64);
    track.yaw = static_cast<uint8_t>((track.yaw + turn) & kYawMask);
    track.turned = Lately(truth.turned);
    track.spin = static_cast<int8_t>(
        Ask(odds_.whole_spin, truth.spin == turn) ? turn : Signed(odds_.rare, truth.spin));
    return true;
  }

  Ride NewRide(Chance& has_ride, const Track& track, const Ride& truth) {
    if (!Ask(has_ride, static_cast<bool>(truth))) return {};
    if (!Ask(odds_.same_source, truth.def == ride_.def)) {
      ride_.def = Ref<SourceDef>::At(Number(odds_.rare, truth.def.index));
    }
    // It mostly starts with the montage.
    const auto age = static_cast<uint32_t>(now_.tick - truth.begun);
    const int64_t lead = std::clamp<int64_t>(now_.tick - track.montage.start, 0, 8) + 1;
    ride_.begun = now_.tick + -(lead + Signed(odds_.lead, static_cast<int32_t>(age - lead)));
    ride_.reach =
        static_cast<int16_t>(ride_.reach + Signed(odds_.reach, truth.reach - ride_.reach) % 65536);
    const int coarse =
        track.yaw + Signed(odds_.heading, YawBetween(track.yaw, truth.heading / 4)) % 64;
    const bool is_long = std::abs(ride_.reach) > 2 * Ride::kReachPerMetre;
    const uint32_t rest =
        Ask(odds_.fine_heading[is_long], truth.heading % 4 != 0) ? Bits(2, truth.heading % 4) : 0;
    ride_.heading = static_cast<uint8_t>(coarse * 4 + rest);
    return ride_;
  }

  void Move(bool busy, const Track& old, Track& track, const Track& truth) {
    const bool riding = playbook_.IsRunning(track.ride, now_.tick);
    const bool moving =
        Ask(odds_.moving[fine_][riding ? 2 : busy][old.is_moving()], truth.is_moving());
    track.velocity = moving ? Velocity(old, track, truth.velocity) : TrackPoint{};
    track.anchored = Anchored(track, truth);
    NumberOdds& odds = odds_.anchor[fine_][track.ride != old.ride ? 2 : moving];
    track.anchor =
        Point(odds, odds, truth.anchor, ExpectedAnchor(playbook_, old, track, precision_, now_),
              AnchorStep(precision_), kFurthest);
  }

  // There are three guesses: its old velocity, the last neighbour's, and straight ahead.
  TrackPoint Velocity(const Track& old, const Track& track, TrackPoint truth) {
    const Fixed speed = Length((old.is_moving() ? old.velocity : last_velocity_).Metres());
    const std::array guesses = {old.velocity, last_velocity_,
                                TrackPoint::Of(CoarseDirection(track.Facing()) * speed)};
    const int32_t step = VelocityStep(precision_);
    const auto cost = [&](TrackPoint guess) {
      return Width(truth.x / step - NearestSteps(guess.x, step)) +
             Width(truth.y / step - NearestSteps(guess.y, step));
    };
    const auto best = std::ranges::min_element(guesses, {}, cost) - guesses.begin();
    int guess = 0;
    while (guess < 2 && !Ask(odds_.guess[fine_][old.is_moving()][guess], best == guess)) ++guess;
    auto& odds = odds_.velocity[fine_][guess];
    return last_velocity_ =
               Point(odds[0], odds[1], truth, guesses[guess], step, Track::kMaxVelocity);
  }

  UpdateNumber Anchored(const Track& track, const Track& truth) {
    return track.is_moving() ? now_.update - Number(odds_.age, now_.update - truth.anchored)
                             : Lately(truth.anchored);
  }

  void Appearance(Track& track, const Track& truth) {
    coder_.Begin(Topic::kLooks);
    Looks& looks = track.looks;
    const bool dead = track.health == 0;
    if (Ask(odds_.looks[2 * dead + (looks != Looks{})], truth.looks != looks)) {
      for (size_t i = 0; i < looks.levels.size(); ++i) {
        uint8_t& level = looks.levels[i];
        if (!Ask(odds_.level[dead][i == 0], truth.looks.levels[i] != level)) continue;
        level = static_cast<uint8_t>(Ask(odds_.rises[dead], truth.looks.levels[i] == level + 1)
                                         ? (level + 1) % 4
                                         : Bits(2, truth.looks.levels[i]));
      }
      looks.translucent = Ask(odds_.translucent[looks.translucent], truth.looks.translucent);
    }
    const bool riding = static_cast<bool>(track.ride);
    if (Ask(odds_.altitude[track.altitude != 0][riding], truth.altitude != track.altitude)) {
      track.altitude = static_cast<int16_t>(
          track.altitude + Signed(odds_.climb, truth.altitude - track.altitude) % 65536);
    }
  }

  // Two numbers of steps from a guess. `after_miss` is for y when x was far out.
  TrackPoint Point(NumberOdds& odds, NumberOdds& after_miss, TrackPoint truth, TrackPoint guess,
                   int32_t step, int64_t limit) {
    const TrackPoint from = {NearestSteps(guess.x, step), NearestSteps(guess.y, step)};
    const int64_t x = Signed(odds, truth.x / step - from.x);
    const int64_t y = Signed(std::abs(x) > 2 ? after_miss : odds, truth.y / step - from.y);
    return {static_cast<int32_t>(std::clamp((from.x + x) * step, -limit, limit)),
            static_cast<int32_t>(std::clamp((from.y + y) * step, -limit, limit))};
  }

  uint32_t Since(UpdateNumber mark) const { return std::min(now_.update - mark, Track::kMemory); }
  UpdateNumber Lately(UpdateNumber truth) { return now_.update - Number(odds_.age, Since(truth)); }
  UpdateNumber Recall(Chance& recent, UpdateNumber truth) {
    return Ask(recent, Since(truth) < Track::kMemory) ? Lately(truth)
                                                      : now_.update - Track::kMemory;
  }

  static int Width(int32_t value) {
    return static_cast<int>(std::bit_width(static_cast<uint32_t>(std::abs(value))));
  }

  uint32_t Number(NumberOdds& odds, uint32_t truth) {
    const auto true_width = static_cast<uint32_t>(std::bit_width(truth));
    uint32_t width = 0;
    while (width < 32 &&
           Ask(odds.longer[std::min<size_t>(width, odds.longer.size() - 1)], true_width > width))
      ++width;
    if (width < 2) return width;
    const bool true_top = (truth >> (width - 2) & 1) != 0;
    const bool top = width - 2 < odds.top_bit.size() ? Ask(odds.top_bit[width - 2], true_top)
                                                     : coder_.Toss(true_top);
    return (top ? 3U : 2U) << (width - 2) | Bits(static_cast<int>(width) - 2, truth);
  }
  int32_t Signed(NumberOdds& odds, int32_t truth) {
    const auto raw = static_cast<uint32_t>(truth);
    const uint32_t size = Number(odds, truth < 0 ? 0 - raw : raw);
    return static_cast<int32_t>(size != 0 && Ask(odds.negative, truth < 0) ? 0 - size : size);
  }
  uint32_t Bits(int count, uint32_t truth) {
    uint32_t value = 0;
    for (int i = 0; i < count; ++i) value |= coder_.Toss((truth >> i & 1) != 0) ? 1U << i : 0;
    return value;
  }
  bool Ask(Chance& chance, bool truth) { return coder_.Ask(chance, truth); }

  Coder& coder_;
  Odds& odds_;
  const Playbook& playbook_;
  Precision precision_;
  bool fine_;
  StreamMoment now_;

  // The latest of each in this region, as neighbours tend to do the same.
  bool arrived_ = true;
  Track arrival_;
  TrackPoint last_velocity_;
  int last_damage_ = 4;
  Ride ride_{.def = {0}, .reach = 8};
};

}  // namespace phalanx
