// The promised numbers and their functions. What is constexpr must stay so.

#include "claims.h"
#include "game.h"

namespace drill {
namespace {

constexpr Vec2 kEast = {1_fx, 0_fx};
constexpr Vec2 kNorth = {0_fx, 1_fx};
constexpr Vec2 kLeg = {3_fx, 4_fx};
constexpr Vec3 kBox = {2_fx, 3_fx, 6_fx};
constexpr Angle kQuarter = Angle::FromDegrees(90_fx);

static_assert((1_fx).raw == Fixed::kOne && Fixed::FromRaw(1 << 15) == 0.5_fx);
static_assert(Fixed::FromInt(3) == 3_fx && Fixed::Ratio(1, 4) == 0.25_fx &&
              (-2.5_fx).Whole() == -2);
static_assert(1.5_fx + 2_fx - 0.5_fx == 3_fx && 1.5_fx * 4_fx / 3_fx == 2_fx &&
              3_fx * 2 / 4 == 1.5_fx);
static_assert(Abs(-2_fx) == 2_fx && Min(1_fx, 2_fx) == 1_fx && Max(1_fx, 2_fx) == 2_fx);
static_assert(Clamp(5_fx, 0_fx, 2_fx) == 2_fx && Square(2_fx) == int64_t{4} << 32);
static_assert(Scale(6_fx, 2, 3) == 4_fx && Lerp(2_fx, 6_fx, 0.25_fx) == 3_fx && Sqrt(50) == 7);

static_assert(kEast * 3_fx + kNorth * 4 == kLeg && (kLeg - -kLeg) / 2 == kLeg);
static_assert(LengthSquared(kLeg) == Square(5_fx) && Within(kLeg, 5_fx) && !Within(kLeg, 4.9_fx));
static_assert(Dot(kLeg, kNorth) == 4_fx && RightOf(kNorth) == kEast);
static_assert(ToWorld(kLeg, kNorth) == Vec2{4_fx, 3_fx} && ToLocal({4_fx, 3_fx}, kNorth) == kLeg);
static_assert(WithZ(kBox.xy(), 6_fx) == kBox && (kBox + kBox * 2 - kBox * 1_fx) / 2 == kBox);
static_assert(ExactLength(kBox) == 7_fx && LengthSquared(kBox) == Square(7_fx));
static_assert(Lerp(Vec3{}, kBox, 0.5_fx) == Scale(kBox, 1, 2));
static_assert(ToWorld(kBox, kNorth) == Vec3{3_fx, 2_fx, 6_fx});

static_assert(kQuarter.raw == Angle::kTurn / 4 && kQuarter.Degrees() == 90_fx);
static_assert(kQuarter + kQuarter == Angle::FromRaw(1 << 15));
static_assert(TurnBetween(kQuarter, Angle{}) == -(1 << 14) &&
              TurnTowards({}, kQuarter, 9).raw == 9);
static_assert(Lerp(Angle{}, kQuarter, 0.5_fx) == Angle::FromDegrees(45_fx));

static_assert(Tick{5} + 2 == Tick{7} && Tick{5} - Tick{7} == -2 && Tick{5} < Tick::Never());
static_assert(TickRate{20}.Ticks(1.5_fx) == 30 && TickRate{20}.Period(0_fx) == 1);
static_assert(TickRate{20}.SubTicks(0.5_fx) == 10 << 16 && TickRate{20}.Share(40, Tick{3}) == 2);

static_assert(AgentId::Make(5, 2).index() == 5 && AgentId::Make(5, 2).generation() == 2);
static_assert(!AgentId{} && !Ref<Unit>{} && Ref<Unit>::At(3).index == 3);
static_assert(StatusOf(true) == Status::kSuccess && StatusOf(false) == Status::kFailure);

// A game's replays depend on its rolls, so these are release 1.0's own results.
constexpr Dice kDice = {9, Tick{60}};
constexpr Purpose kLuck("game_luck");
static_assert(kDice.Roll(3, kLuck, 1) == 653144825U);
static_assert(kDice.Fraction(3, kLuck, 1).raw == 9966 && kDice.Signed(3, kLuck, 1).raw == -45603);

}  // namespace

void AuditNumbers() {
  const auto is_near = [](Vec2 a, Vec2 b) { return Within(a - b, 0.001_fx); };
  Claim("vectors have lengths and directions",
        Abs(Length(kLeg) - 5_fx) < 0.001_fx && Split(kLeg).length == Length(kLeg) &&
            is_near(Split(kLeg).direction, {0.6_fx, 0.8_fx}) &&
            is_near(ClampLength(kLeg, 2.5_fx), kLeg / 2));
  Claim("angles turn into vectors and back", is_near(Direction(kQuarter), kNorth) &&
                                                 is_near(CoarseDirection(kQuarter), kNorth) &&
                                                 AngleOf(kNorth) == kQuarter);
}

}  // namespace drill
