#pragma once

#include <functional>
#include <vector>

#include "client/presenter.h"
#include "scene/unit_meshes.h"

namespace phalanx {

// What timelines change in a scene: the agents that they hide, and the actors that they add. It
// copies from a frame, so it can outlast that.
class Cutscene {
 public:
  Cutscene() = default;
  Cutscene(const Pack& pack, const TimelineFrame& frame);

  // The timeline whose hiding applies to a scene of that pack, or none.
  Ref<Timeline> hider(const Pack& pack) const {
    return &pack == pack_ ? camera_owner_ : Ref<Timeline>{};
  }

  // `is_in_hidden_group` is asked of an instance's id, and only if there is a hider.
  void Apply(const UnitMeshes& meshes, const std::function<bool(uint32_t id)>& is_in_hidden_group,
             Scene& scene) const;

 private:
  struct Actor {
    TimelineActor part;
    Fixed elapsed;
  };

  const Pack* pack_ = nullptr;
  Ref<Timeline> camera_owner_;
  std::vector<Actor> actors_;
};

// Whether the timeline that has the camera hides a client's panel.
bool HidesPanel(const Pack& pack, const TimelineFrame& frame, std::string_view panel);

// A message's portrait: a unit at the origin, facing east, and the camera that looks at it.
struct ScenePortrait {
  static constexpr float kFov = 22;  // Degrees, from top to bottom.

  uint16_t figure = 0;
  AgentInstance instance;
  Float3 from{};
  Float3 look{};
};

// `shown` is when its message appeared.
ScenePortrait PortraitIn(const Scene& scene, const UnitMeshes& meshes,
                         const MessagePortrait& portrait, Tick shown);

}  // namespace phalanx
