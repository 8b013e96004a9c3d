#include "viewer/panels/pose_painter.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "inspect/pose_sketch.h"

namespace phalanx::viewer {
namespace {

constexpr float kHeadingMetres = 0.35F;
constexpr float kVelocitySeconds = 0.15F;  // An arrow is as long as the move in this time.

// From an agent's drawn root to the world. Nothing if it is not drawn as a mesh.
std::optional<glm::mat4> DrawnRootOf(const Scene& scene, uint32_t id) {
  for (const SceneFigure& figure : scene.figures) {
    for (size_t level = 1; level < kDrawLevels; ++level) {
      for (const AgentInstance& agent : figure.instances[level]) {
        if (agent.id != id) continue;
        const float yaw = glm::two_pi<float>() * static_cast<float>(agent.yaw) / Angle::kTurn;
        return glm::rotate(glm::translate(glm::mat4(1), ToGlm(agent.position)), yaw, {0, 0, 1});
      }
    }
  }
  return std::nullopt;
}

class MarkPainter {
 public:
  // `width` is that of a line, in pixels.
  MarkPainter(const View& view, const glm::mat4& root, ImU32 colour, float width)
      : view_(view), root_(root), colour_(colour), width_(width) {}

  void Paint(std::vector<PoseSketch::Mark> marks) const {
    // The trajectory runs through its points in order of time, and through the root at 0.
    marks.push_back({Measure::kPosition, false});
    std::ranges::sort(marks, {}, &PoseSketch::Mark::at);
    std::optional<glm::vec3> earlier;
    for (const PoseSketch::Mark& mark : marks) {
      const glm::vec3 point = ToGlm(ToFloats(mark.point));
      if (mark.measure != Measure::kPosition) {
        const float length = mark.measure == Measure::kHeading ? kHeadingMetres : kVelocitySeconds;
        Line(point, point + ToGlm(ToFloats(mark.arrow)) * length, true);
        continue;
      }
      if (const std::optional<glm::vec2> pixel = PixelOf(point))
        list_.AddCircleFilled(Point(*pixel), 2.5F * width_ + 1, colour_, mark.is_bone ? 4 : 0);
      if (mark.is_bone) continue;
      if (earlier) Line(*earlier, point, false);
      earlier = point;
    }
  }

 private:
  static ImVec2 Point(glm::vec2 pixel) { return {pixel.x, pixel.y}; }
  std::optional<glm::vec2> PixelOf(glm::vec3 local) const {
    return view_.PixelOf(glm::vec3(root_ * glm::vec4(local, 1)));
  }

  void Line(glm::vec3 from, glm::vec3 to, bool has_head) const {
    const std::optional<glm::vec2> tail = PixelOf(from);
    const std::optional<glm::vec2> tip = PixelOf(to);
    if (!tail || !tip || glm::distance(*tail, *tip) < 1) return;
    list_.AddLine(Point(*tail), Point(*tip), colour_, width_);
    if (!has_head) return;
    const glm::vec2 along = glm::normalize(*tip - *tail) * (2 * width_ + 4);
    const glm::vec2 across = glm::vec2(-along.y, along.x) * 0.6F;
    list_.AddTriangleFilled(Point(*tip + along), Point(*tip + across), Point(*tip - across),
                            colour_);
  }

  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  const View& view_;
  glm::mat4 root_;
  ImU32 colour_;
  float width_;
};

}  // namespace

void PaintPoseSearch(const UiContext& ui) {
  const PoseSketch* sketch = ui.session.inspector().sketch();
  if (sketch == nullptr || !ui.controls.selector.inspected) return;
  const std::optional<glm::mat4> root =
      DrawnRootOf(ui.session.scene(), *ui.controls.selector.inspected);
  if (!root) return;
  // The query is wider and underneath, so that both show where they agree.
  const float scale = ui.canvas.scale();
  MarkPainter(ui.view, *root, IM_COL32(60, 170, 255, 255), 3.2F * scale).Paint(sketch->query);
  MarkPainter(ui.view, *root, IM_COL32(255, 150, 30, 255), 1.5F * scale).Paint(sketch->chosen);
}

}  // namespace phalanx::viewer
