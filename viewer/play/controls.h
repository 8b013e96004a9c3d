#pragma once

#include <vector>

#include "viewer/play/action_aimer.h"
#include "viewer/play/camera_rig.h"
#include "viewer/play/hero_controls.h"
#include "viewer/play/squad_controls.h"
#include "viewer/play/squad_selector.h"

namespace phalanx::viewer {

// Shares out the mouse and the keys among the things that they control.
class Controls {
 public:
  explicit Controls(Session& session)
      : aimer(session),
        selector(session),
        squads(session, selector),
        hero(session),
        session_(session) {}
  Controls(const Controls&) = delete;

  // Acts on the picture that the player saw, which is the session's present scene from `view`.
  // `over_panel` says that a press of a button is not for the battle.
  void Update(const Input& input, bool over_panel, const View& view, float seconds);
  // False if the key means nothing here.
  bool Press(int key);

  // The rings that the controls draw on the ground.
  std::vector<Particle> Marks() const;

  CameraRig camera;
  ActionAimer aimer;
  SquadSelector selector;
  SquadControls squads;
  HeroControls hero;

 private:
  void AimAction(const Input& input, const Input& before, bool over_panel, const View& view);
  void MoveCamera(Input input, const Input& before, bool over_panel, const View& view,
                  float seconds);

  Session& session_;
  Input last_;
};

}  // namespace phalanx::viewer
