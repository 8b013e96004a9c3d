#include "bake/models/standard/bodies.h"

#include "bake/models/standard/puppet.h"

namespace phalanx::standard {
namespace {

constexpr Paint kTeam{0xF2F2F2, true};
constexpr Paint kTeamShade{0xA8A8A8, true};
constexpr Paint kSkinTone{0xE0AC86};
constexpr Paint kSteel{0xC4CCD6};
constexpr Paint kMail{0x78808C};
constexpr Paint kGold{0xE6B844};
constexpr Paint kLeather{0x6E4A2C};
constexpr Paint kDark{0x38302C};
constexpr Paint kWood{0xA87C48};
constexpr Paint kLinen{0xDCD0B0};
constexpr Paint kGreen{0x4C7238};
constexpr Paint kGlow{0xA8F4FF};
constexpr Paint kBay{0x86542F};

// A point on an item in the left hand. A held item points forward from the fist.
glm::dvec3 InLeft(double x, double y = 0, double z = 0) {
  return RestOf(kHandL) + glm::dvec3(x, y, z);
}
glm::dvec3 InRight(double x, double y = 0, double z = 0) {
  return RestOf(kHandR) + glm::dvec3(x, y, z);
}

void AddUpperBody(MeshLofter& lofter, Paint coat, Paint sleeves, Paint skin = kSkinTone) {
  lofter.Add(kChest, coat, 8,
             {{{0, 0, 0.98}, 0.17, 0.125, kHips},
              {{0, 0, 1.12}, 0.175, 0.13, kHips, kChest},
              {{0.01, 0, 1.36}, 0.235, 0.16},
              {{0, 0, 1.49}, 0.17, 0.11}});
  lofter.AddPair(kArmL, 3, sleeves, 5,
                 {{{0, 0.25, 1.48}, 0.07},
                  {{0, 0.25, 1.13}, 0.06, 0, kArmL, kArmL + 1},
                  {{0, 0.25, 0.87}, 0.048, 0, kArmL + 1}});
  lofter.AddBall(kHandL, skin, InLeft(0), 0.058, 4);
  lofter.AddBall(kHandR, skin, InRight(0), 0.058, 4);
  lofter.AddBall(kHead, skin, {0.02, 0, 1.63}, 0.13, 8);
  lofter.AddPair(kHead, 0, kDark, 3, {{{0.11, 0.048, 1.645}, 0.022}, {{0.145, 0.048, 1.645}, 0}});
}

void AddLegs(MeshLofter& lofter, Paint hose, Paint boots) {
  constexpr int kShin = kThighL + 1;
  lofter.AddPair(kThighL, 3, hose, 5,
                 {{{0, 0.11, 0.96}, 0.1},
                  {{0, 0.11, 0.51}, 0.075, 0, kThighL, kShin},
                  {{0, 0.11, 0.38}, 0.06, 0, kShin}});
  lofter.AddPair(kShin, 3, boots, 5, {{{0, 0.11, 0.43}, 0.082}, {{0, 0.11, 0.06}, 0.06}});
  lofter.AddPair(kShin + 1, 3, boots, 4,
                 {{{-0.07, 0.11, 0.06}, 0.07, 0.06}, {{0.18, 0.11, 0.04}, 0.06, 0.04}});
}

void AddSkirt(MeshLofter& lofter, Paint cloth, Paint belt) {
  lofter.Add(kHips, cloth, 8, {{{0, 0, 0.74}, 0.245, 0.2}, {{0, 0, 1}, 0.175, 0.13}});
  lofter.Add(kHips, belt, 8, {{{0, 0, 0.97}, 0.195, 0.15}, {{0, 0, 1.04}, 0.19, 0.145}});
}

void AddPauldrons(MeshLofter& lofter, Paint paint, double size) {
  lofter.AddPair(kArmL, 3, paint, 6,
                 {{{0, 0.27, 1.36}, size}, {{0, 0.26, 1.48}, size * 0.9}, {{0, 0.24, 1.54}, 0}});
}

void AddHelmet(MeshLofter& lofter, Paint metal, double top) {
  lofter.Add(kHead, metal, 8,
             {{{0.005, 0, 1.665}, 0.148}, {{0.01, 0, 1.76}, 0.12}, {{0.01, 0, top}, 0}});
  lofter.Add(kHead, metal, 6, {{{-0.05, 0, 1.52}, 0.14, 0.11}, {{-0.03, 0, 1.68}, 0.14, 0.11}});
}

void AddSword(MeshLofter& lofter, double length, double breadth, Paint hilt) {
  lofter.Add(kHandR, kSteel, 4,
             {{InRight(0.08), breadth * 0.45, breadth},
              {InRight(length * 0.85), breadth * 0.4, breadth},
              {InRight(length), 0}});
  lofter.Add(kHandR, hilt, 4,
             {{InRight(0.08, 0, -breadth * 3), 0.025}, {InRight(0.08, 0, breadth * 3), 0.025}});
  lofter.Add(kHandR, hilt, 3, {{InRight(-0.13), 0.03}, {InRight(0.08), 0.02}});
}

void AddShield(MeshLofter& lofter, double radius) {
  lofter.Add(kHandL, kTeamShade, 10, {{InLeft(0.05), radius}, {InLeft(0.085), radius}});
  lofter.Add(kHandL, kTeam, 10, {{InLeft(0.08), radius * 0.88}, {InLeft(0.14), 0}});
  lofter.Add(kHandL, kGold, 5, {{InLeft(0.11), radius * 0.26}, {InLeft(0.2), 0}});
}

// The spear has a pennant, so that the team's colour shows above a crowd.
void AddSpear(MeshLofter& lofter, int hand, double behind, double ahead) {
  const auto at = [&](double x, double z = 0) { return RestOf(hand) + glm::dvec3(x, 0, z); };
  lofter.Add(hand, kWood, 4, {{at(-behind), 0.026}, {at(ahead), 0.026}});
  lofter.Add(hand, kSteel, 4,
             {{at(ahead - 0.03), 0}, {at(ahead + 0.07), 0.03, 0.06}, {at(ahead + 0.36), 0}});
  lofter.Add(hand, kTeam, 4, {{at(ahead - 0.16), 0.02, 0.11}, {at(ahead - 0.16, 0.4), 0}});
}

// A siege engine's two side beams, on four wheels.
void AddCarriage(MeshLofter& lofter) {
  lofter.AddPair(kRoot, 0, kWood, 4, {{{-1.1, 0.5, 0.35}, 0.1}, {{1.1, 0.5, 0.35}, 0.1}});
  for (const double x : {-0.75, 0.75}) {
    lofter.Add(kRoot, kLeather, 4, {{{x, -0.6, 0.33}, 0.07}, {{x, 0.6, 0.33}, 0.07}});
    lofter.AddPair(kRoot, 0, kDark, 10, {{{x, 0.6, 0.33}, 0.33}, {{x, 0.72, 0.33}, 0.33}});
  }
}

void AddHorse(MeshLofter& lofter) {
  lofter.Add(kHorse, kBay, 8,
             {{{-0.8, 0, 1.16}, 0.13},
              {{-0.55, 0, 1.12}, 0.28, 0.29},
              {{0, 0, 1.08}, 0.26, 0.28},
              {{0.48, 0, 1.11}, 0.26, 0.3},
              {{0.72, 0, 1.14}, 0.14}});
  lofter.Add(
      kHorse, kTeam, 8,
      {{{-0.66, 0, 1.1}, 0.3, 0.32}, {{-0.3, 0, 1.07}, 0.32, 0.36}, {{0.3, 0, 1.07}, 0.31, 0.36}});
  lofter.Add(kHorse, kLeather, 6,
             {{{-0.26, 0, 1.46}, 0.15, 0.1}, {{0, 0, 1.4}, 0.2, 0.07}, {{0.27, 0, 1.47}, 0.1}});
  lofter.Add(kHorseNeck, kBay, 6,
             {{{0.5, 0, 1.15}, 0.17, 0.24, kHorse},
              {{0.76, 0, 1.5}, 0.12, 0.16},
              {{0.92, 0, 1.76}, 0.09, 0.11}});
  lofter.Add(kHorseNeck, kBay, 6,
             {{{0.87, 0, 1.8}, 0.08}, {{1, 0, 1.68}, 0.11, 0.13}, {{1.27, 0, 1.44}, 0.07}});
  lofter.Add(kHorseNeck, kDark, 4,
             {{{0.4, 0, 1.36}, 0}, {{0.62, 0, 1.6}, 0.05, 0.1}, {{0.88, 0, 1.88}, 0.04, 0.06}});
  lofter.AddPair(kHorseNeck, 0, kBay, 3, {{{0.92, 0.06, 1.8}, 0.04}, {{0.92, 0.08, 1.97}, 0}});
  lofter.Add(kHorseTail, kDark, 5,
             {{{-0.74, 0, 1.3}, 0.04}, {{-0.95, 0, 1.08}, 0.09}, {{-1, 0, 0.58}, 0}});
  for (const int leg : {int{kHorseLegs}, kHorseLegs + 6}) {
    const double x = RestOf(leg).x;
    lofter.AddPair(leg, 3, kBay, 5,
                   {{{x, 0.17, 1.08}, 0.1, 0.16},
                    {{x, 0.17, 0.55}, 0.06, 0, leg, leg + 1},
                    {{x, 0.17, 0.1}, 0.045, 0, leg + 1}});
    lofter.AddPair(leg + 2, 3, kDark, 5, {{{x + 0.01, 0.17, 0}, 0.075}, {{x, 0.17, 0.14}, 0.055}});
  }
}

}  // namespace

void MakeSwordsman(MeshLofter& lofter) {
  AddUpperBody(lofter, kTeam, kMail);
  AddLegs(lofter, kMail, kLeather);
  AddSkirt(lofter, kTeamShade, kLeather);
  AddPauldrons(lofter, kTeam, 0.11);
  AddHelmet(lofter, kSteel, 1.83);
  AddSword(lofter, 0.9, 0.045, kGold);
  AddShield(lofter, 0.36);
}

void MakeSpearman(MeshLofter& lofter) {
  AddUpperBody(lofter, kTeam, kTeamShade);
  AddLegs(lofter, kLinen, kDark);
  AddSkirt(lofter, kLeather, kDark);
  lofter.Add(kHead, kMail, 10, {{{0.01, 0, 1.68}, 0.25}, {{0.01, 0, 1.73}, 0.13}});
  lofter.Add(kHead, kTeam, 8,
             {{{0.01, 0, 1.72}, 0.14}, {{0.01, 0, 1.81}, 0.1}, {{0.01, 0, 1.85}, 0}});
  AddSpear(lofter, kHandR, 0.85, 1.5);
  AddShield(lofter, 0.19);
}

void MakeArcher(MeshLofter& lofter) {
  AddUpperBody(lofter, kLeather, kTeamShade);
  AddLegs(lofter, kGreen, kLeather);
  AddSkirt(lofter, kTeamShade, kDark);
  lofter.Add(kChest, kTeam, 8,
             {{{0, 0, 1.32}, 0.33, 0.2}, {{0, 0, 1.48}, 0.27, 0.15}, {{0, 0, 1.56}, 0.1}});
  lofter.Add(kHead, kGreen, 8,
             {{{0.07, 0, 1.67}, 0.14, 0.14}, {{-0.06, 0, 1.66}, 0.15, 0.16}, {{-0.3, 0, 1.72}, 0}});
  lofter.Add(kChest, kDark, 5, {{{-0.2, 0.1, 1}, 0.055}, {{-0.23, -0.13, 1.5}, 0.07}});
  lofter.Add(kChest, kLinen, 4, {{{-0.23, -0.13, 1.5}, 0.035}, {{-0.24, -0.21, 1.68}, 0.08}});
  lofter.Add(kHandL, kWood, 4,
             {{InLeft(-0.22, 0, -0.72), 0.016},
              {InLeft(-0.04, 0, -0.38), 0.028},
              {InLeft(0.02), 0.034},
              {InLeft(-0.04, 0, 0.38), 0.028},
              {InLeft(-0.22, 0, 0.72), 0.016}});
  lofter.Add(kHandL, kLinen, 3,
             {{InLeft(-0.22, 0, -0.71), 0.008}, {InLeft(-0.22, 0, 0.71), 0.008}});
  lofter.Add(kHandR, kLinen, 3, {{InRight(-0.04), 0.014}, {InRight(0.66), 0.014}});
  lofter.Add(kHandR, kSteel, 3, {{InRight(0.66), 0.035}, {InRight(0.78), 0}});
}

void MakeCavalry(MeshLofter& lofter) {
  AddUpperBody(lofter, kSteel, kTeamShade);
  AddLegs(lofter, kMail, kDark);
  AddPauldrons(lofter, kTeam, 0.11);
  AddHelmet(lofter, kSteel, 1.94);
  AddSword(lofter, 1, 0.04, kGold);
  AddSpear(lofter, kHandL, 0.7, 1.6);
  AddHorse(lofter);
}

void MakeMage(MeshLofter& lofter) {
  constexpr Paint kViolet{0x4A3880};
  AddUpperBody(lofter, kTeam, kViolet);
  AddLegs(lofter, kViolet, kDark);
  lofter.Add(kHips, kTeamShade, 10,
             {{{0, 0, 0.26}, 0.33, 0.36}, {{0, 0, 0.7}, 0.26, 0.25}, {{0, 0, 1.02}, 0.175, 0.13}});
  lofter.Add(kHips, kGold, 8, {{{0, 0, 0.98}, 0.2, 0.16}, {{0, 0, 1.04}, 0.19, 0.145}});
  lofter.Add(kHead, kViolet, 10, {{{0.01, 0, 1.7}, 0.36}, {{0.01, 0, 1.75}, 0.15}});
  lofter.Add(kHead, kTeam, 8,
             {{{0.01, 0, 1.74}, 0.16}, {{-0.02, 0, 1.98}, 0.08}, {{-0.14, 0, 2.18}, 0}});
  lofter.Add(kHead, Paint{0xF0F0F0}, 5, {{{0.17, 0, 1.3}, 0}, {{0.11, 0, 1.58}, 0.09, 0.06}});
  lofter.Add(kHandR, kWood, 4, {{InRight(-0.95), 0.022}, {InRight(0.85), 0.034}});
  lofter.AddBall(kHandR, kGlow, InRight(0.93), 0.11);
}

void MakeFamiliar(MeshLofter& lofter) {
  AddUpperBody(lofter, kGlow, kGlow, kGlow);
  lofter.Add(kHips, kTeam, 6,
             {{{-0.75, 0, 0.5}, 0},
              {{-0.3, 0, 0.48}, 0.07},
              {{-0.04, 0, 0.72}, 0.15},
              {{0, 0, 1.02}, 0.18, 0.14}});
  lofter.AddPair(kHead, 0, kGold, 4,
                 {{{0.02, 0.08, 1.7}, 0.045}, {{0, 0.19, 1.84}, 0.03}, {{0.05, 0.15, 2}, 0}});
  lofter.AddPair(kWingL, 1, kTeam, 4,
                 {{{-0.14, 0.06, 1.38}, 0.08, 0.03},
                  {{-0.2, 0.5, 1.5}, 0.36, 0.035},
                  {{-0.25, 0.9, 1.5}, 0.26, 0.03},
                  {{-0.45, 1.35, 1.42}, 0}});
  lofter.Add(kHandR, kGold, 4, {{InRight(0), 0.045}, {InRight(0.55), 0}});
}

void MakeRam(MeshLofter& lofter) {
  AddCarriage(lofter);
  for (const double x : {-0.8, 0.8})
    lofter.AddPair(kRoot, 0, kWood, 4, {{{x, 0.5, 0.35}, 0.07}, {{x, 0.4, 1.4}, 0.07}});
  lofter.Add(kRoot, kTeam, 4, {{{-1.1, 0, 1.45}, 0.75, 0.28}, {{1, 0, 1.45}, 0.75, 0.28}});
  lofter.Add(kHips, kLeather, 8, {{{-1.2, 0, 0.85}, 0.19}, {{1.2, 0, 0.85}, 0.21}});
  lofter.Add(kHips, kSteel, 8,
             {{{1.15, 0, 0.85}, 0.26}, {{1.45, 0, 0.85}, 0.24}, {{1.62, 0, 0.85}, 0}});
}

void MakeCatapult(MeshLofter& lofter) {
  AddCarriage(lofter);
  const glm::dvec3 pivot = RestOf(kCape);
  for (const double x : {-0.7, 0.6})
    lofter.AddPair(kRoot, 0, kWood, 4,
                   {{{x, 0.5, 0.35}, 0.08}, {pivot + glm::dvec3(0, 0.3, 0), 0.07}});
  lofter.Add(kRoot, kDark, 5,
             {{pivot - glm::dvec3(0, 0.38, 0), 0.06}, {pivot + glm::dvec3(0, 0.38, 0), 0.06}});
  lofter.Add(
      kCape, kWood, 4,
      {{pivot + glm::dvec3(-1.5, 0, -0.75), 0.05}, {pivot + glm::dvec3(0.55, 0, 0.28), 0.09}});
  lofter.AddBall(kCape, kMail, pivot + glm::dvec3(-1.5, 0, -0.62), 0.19);
  lofter.Add(kCape, kTeam, 4,
             {{pivot + glm::dvec3(0.35, 0, 0.17), 0.34}, {pivot + glm::dvec3(0.8, 0, 0.4), 0.34}});
}

void MakeHero(MeshLofter& lofter) {
  AddUpperBody(lofter, kGold, kSteel);
  AddLegs(lofter, kDark, kSteel);
  AddSkirt(lofter, kTeamShade, kGold);
  AddPauldrons(lofter, kGold, 0.15);
  AddHelmet(lofter, kGold, 1.82);
  lofter.Add(kHead, kTeam, 4,
             {{{0.15, 0, 1.82}, 0},
              {{0.03, 0, 1.89}, 0.05, 0.1},
              {{-0.16, 0, 1.84}, 0.055, 0.1},
              {{-0.32, 0, 1.58}, 0}});
  lofter.Add(kCape, kTeam, 6,
             {{{-0.3, 0, 0.42}, 0.42, 0.035},
              {{-0.22, 0, 1}, 0.33, 0.045},
              {{-0.13, 0, 1.5}, 0.23, 0.05, kChest}});
  AddSword(lofter, 1.35, 0.075, kGold);
}

}  // namespace phalanx::standard
