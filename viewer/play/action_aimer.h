#pragma once

#include <optional>
#include <vector>

#include "sim/structures/layout.h"
#include "viewer/play/session.h"
#include "viewer/render/particles.h"

namespace phalanx::viewer {

// A player action from its button to its order. One that needs an aim waits for a click on the
// battle, and a structure can be dragged out into a row.
class ActionAimer {
 public:
  explicit ActionAimer(Session& session) : session_(session) {}

  // Orders a row of the actions table at once, or starts to aim it.
  void Choose(uint32_t action);
  void Cancel() {
    chosen_.reset();
    pressed_at_.reset();
  }
  void Turn() { turned_ = !turned_; }
  std::optional<uint32_t> chosen() const { return chosen_; }

  // The ground under the mouse, and the left button's press and release there.
  void Hover(Vec2 ground) { ground_ = ground; }
  void Press() { pressed_at_ = ground_; }
  void Release(AgentId agent, bool keeps_aiming);

  // Outlines what a release would place: green where the ground looks free, and red where it does
  // not.
  void AddMarks(std::vector<Particle>& marks) const;

 private:
  struct Spot {
    Vec2 centre;
    bool turned;
  };

  std::vector<Spot> Spots(const StructureType& type) const;
  bool LooksFree(CellRect cells) const;

  Session& session_;
  std::optional<uint32_t> chosen_;
  bool turned_ = false;
  Vec2 ground_;
  std::optional<Vec2> pressed_at_;
};

}  // namespace phalanx::viewer
