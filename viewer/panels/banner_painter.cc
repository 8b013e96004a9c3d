#include "viewer/panels/banner_painter.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <initializer_list>

namespace phalanx::viewer {
namespace {

constexpr ImU32 kEdge = IM_COL32(14, 14, 18, 235);
constexpr ImU32 kCream = IM_COL32(252, 247, 232, 255);
constexpr ImU32 kBrass = IM_COL32(226, 190, 104, 255);
constexpr ImU32 kChosen = IM_COL32(150, 255, 150, 255);

ImU32 Packed(glm::vec3 colour) { return ImColor(colour.r, colour.g, colour.b); }

bool IsPale(glm::vec3 colour) { return glm::dot(colour, glm::vec3(0.3, 0.6, 0.1)) > 0.62F; }

// Green when steady, amber at a half and red near a rout.
ImU32 MoraleColour(float share) {
  constexpr glm::vec3 kLow(0.95, 0.22, 0.15);
  constexpr glm::vec3 kHalf(1, 0.78, 0.18);
  constexpr glm::vec3 kHigh(0.42, 0.88, 0.32);
  const float level = std::clamp((share - 0.25F) * 4, 0.F, 2.F);
  return Packed(level < 1 ? glm::mix(kLow, kHalf, level) : glm::mix(kHalf, kHigh, level - 1));
}

// Draws shapes that are given in its own units round an origin, with y downwards. ImGui smooths the
// edges of a filled shape only if it is convex and its points run clockwise.
struct Pen {
  using Points = std::initializer_list<glm::vec2>;

  Pen At(glm::vec2 offset, float zoom = 1) const {
    return {list, origin + offset * scale, scale * zoom};
  }
  ImVec2 Pixel(glm::vec2 at) const { return {origin.x + at.x * scale, origin.y + at.y * scale}; }
  ImVec2 Rounded(glm::vec2 at) const { return {std::round(Pixel(at).x), std::round(Pixel(at).y)}; }

  void Fill(Points points, ImU32 colour) const {
    for (const glm::vec2 point : points) list.PathLineTo(Pixel(point));
    list.PathFillConvex(colour);
  }
  void Stroke(Points points, ImU32 colour, float width, bool closed = false) const {
    for (const glm::vec2 point : points) list.PathLineTo(Pixel(point));
    list.PathStroke(colour, closed ? ImDrawFlags_Closed : 0, width * scale);
  }
  void Outlined(Points points, ImU32 colour, ImU32 edge, float width) const {
    Stroke(points, edge, width * 2, true);
    Fill(points, colour);
  }
  void Box(glm::vec2 low, glm::vec2 high, ImU32 colour) const {
    list.AddRectFilled(Rounded(low), Rounded(high), colour);
  }
  void Disc(float radius, ImU32 colour) const {
    list.AddCircleFilled(Pixel({}), radius * scale, colour, 12);
  }
  void Ring(float radius, ImU32 colour, float width) const {
    list.AddCircle(Pixel({}), radius * scale, colour, 14, width * scale);
  }

  ImDrawList& list;
  glm::vec2 origin;
  float scale;
};

void PaintSwords(const Pen& pen, ImU32 ink) {
  for (const float side : {-1.F, 1.F}) {
    pen.Stroke({{-6.5F * side, 6.5}, {6.5F * side, -6.5}}, ink, 2.1F);
    pen.Stroke({{-6.4F * side, 1.6}, {-1.6F * side, 6.4}}, ink, 1.7F);
  }
}

void PaintShield(const Pen& pen, ImU32 ink) {
  pen.Fill({{0, -7}, {5.8, -5}, {5.4, 1}, {3.4, 4.6}, {0, 7.2}, {-3.4, 4.6}, {-5.4, 1}, {-5.8, -5}},
           ink);
}

// Each symbol is about 14 units wide.
void PaintOrder(const Pen& pen, ShownOrder order, ImU32 ink) {
  switch (order) {
    case ShownOrder::kAttack:
      return PaintSwords(pen, ink);
    case ShownOrder::kMove:
      pen.Stroke({{-6, 0}, {0, -5.5}, {6, 0}}, ink, 2.4F);
      return pen.Stroke({{-6, 6}, {0, 0.5}, {6, 6}}, ink, 2.4F);
    case ShownOrder::kFallBack:
      pen.Stroke({{-6, -6}, {0, -0.5}, {6, -6}}, ink, 2.4F);
      return pen.Stroke({{-6, 0}, {0, 5.5}, {6, 0}}, ink, 2.4F);
    case ShownOrder::kHold:  // A tower.
      pen.Box({-4.5, -3}, {4.5, 6.5}, ink);
      pen.Box({-6, -4}, {6, -1}, ink);
      for (const float x : {-6.F, -1.4F, 3.2F}) pen.Box({x, -7}, {x + 2.8F, -4}, ink);
      return;
    case ShownOrder::kStop:
      pen.Box({-5, -5.5}, {-1.5, 5.5}, ink);
      return pen.Box({1.5, -5.5}, {5, 5.5}, ink);
    case ShownOrder::kPatrol:
      pen.Stroke({{-3, 0}, {3, 0}}, ink, 2.4F);
      pen.Fill({{-8, 0}, {-2.5, -5}, {-2.5, 5}}, ink);
      return pen.Fill({{8, 0}, {2.5, 5}, {2.5, -5}}, ink);
    case ShownOrder::kUnknown:
      return pen.Stroke({{0, -5.5}, {4.5, 0}, {0, 5.5}, {-4.5, 0}}, ink, 1.5F, true);
  }
}

// An arrowhead at the foot of the pole.
void PaintFacing(const Pen& pen, glm::vec2 ahead, ImU32 colour) {
  const glm::vec2 right(-ahead.y, ahead.x);
  const glm::vec2 tip = ahead * 12.F;
  const glm::vec2 notch = ahead * -0.5F;
  const glm::vec2 right_wing = ahead * -4.F + right * 6.F;
  const glm::vec2 left_wing = ahead * -4.F - right * 6.F;
  pen.Stroke({tip, right_wing, notch, left_wing}, kEdge, 2.2F, true);
  pen.Fill({tip, right_wing, notch}, colour);
  pen.Fill({tip, notch, left_wing}, colour);
  pen.Stroke({tip - ahead, notch}, colour, 1);  // It covers the seam between the halves.
}

void PaintMoraleBar(const Pen& pen, glm::vec2 low, glm::vec2 high, uint8_t morale) {
  const float share = static_cast<float>(morale) / SquadStatus::kFullMorale;
  pen.Box(low, high, kEdge);
  const float border = std::max(std::floor(pen.scale), 1.F) / pen.scale;  // Whole pixels.
  low += border;
  high -= border;
  pen.Box(low, high, IM_COL32(52, 52, 58, 255));
  pen.Box(low, {glm::mix(low.x, high.x, share), high.y}, MoraleColour(share));
}

// The pen is at the middle of the banner's top edge, for this and the next.
void PaintStandard(const Pen& pen, const SquadStatus& status, glm::vec3 colour, ImU32 edge) {
  pen.Outlined({{-10, 6}, {10, 6}, {10, 26}, {0, 33}, {-10, 26}}, Packed(colour * 0.92F), edge,
               1.1F);
  pen.Fill({{0, 6}, {10, 6}, {10, 26}, {0, 33}}, Packed(colour * 0.78F));
  pen.Stroke({{-10, 24.6}, {0, 31.6}, {10, 24.6}}, kBrass, 1.3F);
  PaintOrder(pen.At({0, 17}), status.order, IsPale(colour) ? kEdge : kCream);
  // Defensive is the usual stance, and has no badge.
  if (status.stance == ShownStance::kAggressive || status.stance == ShownStance::kHoldFire) {
    const Pen badge = pen.At({10, 28});
    badge.Disc(5.8F, kEdge);
    PaintStance(pen.list, status.stance, badge.origin, pen.scale * 0.58F, kBrass);
  }
}

// A torn white flag, under a band of the team's colour.
void PaintWhiteFlag(const Pen& pen, glm::vec3 colour, ImU32 edge, float sway) {
  const ImU32 mark = IsPale(colour) ? kEdge : Packed(colour * 0.85F);
  const glm::vec2 left(-10 + sway * 2, 32);
  const glm::vec2 right(10 + sway * 2, 30);
  const glm::vec2 tear(sway, 25);
  pen.Stroke({{-10, 6}, {10, 6}, right, tear, left}, edge, 2.2F, true);
  pen.Fill({{-10, 6}, {10, 6}, tear, left}, kCream);
  pen.Fill({{-10, 6}, {10, 6}, right, tear}, kCream);
  pen.Box({-10, 6}, {10, 10.5}, Packed(colour));
  pen.Fill({{-2.2, 12}, {2.2, 12}, {1.2, 19.4}, {-1.2, 19.4}}, mark);
  pen.At({0, 22}).Disc(1.7F, mark);
}

void PaintPennant(const Pen& pen, const SquadStatus& status, glm::vec3 colour, ImU32 edge) {
  const float half = PlacedBanner::kPennant.x / 2;
  const float top = -PlacedBanner::kPennant.y;
  const float side = half - 1.2F;
  pen.Outlined(
      {{-side, top + 4}, {side, top + 4}, {side, top + 9.5F}, {0, -0.8}, {-side, top + 9.5F}},
      status.routing ? kCream : Packed(glm::mix(colour, glm::vec3(1), 0.12F)), edge, 0.9F);
  if (status.routing) {
    pen.Box({-half, top}, {half, top + 4}, edge);
    pen.Box({1 - half, top + 1}, {half - 1, top + 4}, Packed(colour));
  } else {
    PaintMoraleBar(pen, {-half, top}, {half, top + 5}, status.morale);
  }
}

}  // namespace

void PaintStance(ImDrawList& list, ShownStance stance, glm::vec2 centre, float scale, ImU32 ink) {
  const Pen pen{list, centre, scale};
  if (stance == ShownStance::kAggressive) PaintSwords(pen, ink);
  if (stance == ShownStance::kDefensive) PaintShield(pen, ink);
  if (stance == ShownStance::kHoldFire) {
    pen.Ring(6, ink, 2);
    pen.Stroke({{-4.2, 4.2}, {4.2, -4.2}}, ink, 2);
  }
}

void PaintBanner(ImDrawList& list, const PlacedBanner& placed, glm::vec3 colour, double seconds) {
  const SquadStatus& status = placed.banner.status;
  const Pen pen{list, placed.foot, placed.scale};
  const ImU32 edge = placed.is_selected ? kChosen : kEdge;
  if (!placed.is_full) return PaintPennant(pen, status, colour, edge);

  PaintFacing(pen, placed.ahead, Packed(glm::mix(colour, glm::vec3(1), 0.72F)));
  pen.Stroke({{0, 0}, {0, -PlacedBanner::kPole - 10}}, kEdge, 2.8F);
  pen.Stroke({{0, -0.6}, {0, -PlacedBanner::kPole - 10}}, kBrass, 1.2F);
  const Pen top = pen.At({0, -PlacedBanner::kPole - PlacedBanner::kHeight});
  if (status.routing) {
    PaintWhiteFlag(top, colour, edge, static_cast<float>(std::sin(seconds * 9 + placed.banner.id)));
  } else {
    PaintStandard(top, status, colour, edge);
  }
  PaintMoraleBar(top, {-PlacedBanner::kWidth / 2, 0}, {PlacedBanner::kWidth / 2, 6}, status.morale);
}

}  // namespace phalanx::viewer
