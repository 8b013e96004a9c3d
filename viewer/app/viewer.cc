#include "viewer/app/viewer.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "io/spelling.h"
#include "program/log.h"

namespace phalanx::viewer {
namespace {

Quality ChooseQuality(const ViewerOptions& options) {
  if (options.quality != "auto") return options.quality == "low" ? Quality::kLow : Quality::kHigh;
  const std::string name = RendererName();
  if (options.is_headless() || (!name.starts_with("llvmpipe") && !name.starts_with("softpipe")))
    return Quality::kHigh;
  Log(LogLevel::kInfo, "{} draws in software, so the quality is low; --quality high overrules that",
      name);
  return Quality::kLow;
}

// The circle of ground for a stream to fill. Its centre is near the camera, where detail shows.
Camera GroundInView(const View& view, const Terrain& terrain) {
  const glm::vec2 size(view.size().width, view.size().height);
  const glm::vec2 centre = view.GroundUnder(size * glm::vec2(0.5, 0.65), terrain);
  float radius = 60;
  for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}})
    radius = std::max(radius,
                      glm::distance(centre, glm::vec2(view.GroundUnder(corner * size, terrain))));
  radius = std::min(radius, 250 + 3 * std::abs(view.eye().z - view.look().z));
  return {terrain.Confine(FromGlm(centre)), ToFixed(std::min(radius + 10, 16000.F))};
}

}  // namespace

Viewer::Viewer(Session& session, const ViewerOptions& options)
    : session_(session),
      options_(options),
      renderer_(ChooseQuality(options)),
      controls_(session),
      ui_{session, controls_, windows_, renderer_, canvas_, options.language},
      language_(options.language) {
  AddPanels(ui_);
  controls_.camera.Follow(options.follow);
  if (!options.camera.empty()) controls_.camera.Place(options.camera);
  controls_.selector.inspected = options.inspect;
  session_.Build({});
}

absl::Status Viewer::OpenPanels() {
  std::vector<std::string> usual = {"banners", "strength", "minimap",  "cards",  "skills",
                                    "stances", "actions",  "messages", "status", "portrait",
                                    "markers", "lobby",    "chat"};
  if (session_.playback() != nullptr && !options_.is_headless()) usual.emplace_back("replay");
  for (const std::string& name : options_.panels.value_or(usual)) {
    if (name != "none" && !windows_.Open(name))
      return BadInput("--panels: there is no panel " + Quote(name) +
                      Suggest(name, windows_.names()));
  }
  if (options_.inspect) windows_.Open("inspector");
  return absl::OkStatus();
}

ViewerLayout Viewer::layout() const {
  ViewerLayout layout{controls_.camera, windows_.names(), controls_.selector.inspected,
                      ui_.language};
  std::erase_if(layout.panels, [this](const std::string& name) { return !windows_.IsOpen(name); });
  return layout;
}

void Viewer::Restore(const ViewerLayout& layout) {
  controls_.camera = layout.camera;
  controls_.selector.inspected = layout.inspected;
  language_ = ui_.language = layout.language;
  for (const std::string& name : layout.panels) windows_.Open(name);
}

void Viewer::ShowErrors(const std::string& errors) {
  ui_.source_errors = errors;
  if (errors.empty() == windows_.IsOpen("errors")) windows_.Toggle("errors");
}

void Viewer::Press(int key) {
  if (windows_.Send(key)) return;
  if (key == key::kEscape && controls_.aimer.chosen()) {
    controls_.aimer.Cancel();
  } else if (key == key::kEscape) {
    windows_.Open("menu");
  } else if (key >= key::kF1 && key <= key::kF3) {
    windows_.Toggle(std::array{"help", "network", "inspector"}[key - key::kF1]);
  } else if (key == 'N') {
    windows_.Toggle("banners");
  } else if (key == key::kEnter && (ui_.presentation.can_skip || !session_.status().slot)) {
    session_.Skip();
  } else if (key == key::kEnter) {
    windows_.Open("chat");
    ui_.chat.Open();
  } else if (key == 'Y' && session_.status().slot && session_.scene().pack != nullptr) {
    const Terrain& terrain = *session_.scene().terrain;
    const glm::vec3 at = ui_.view.GroundUnder(input_.mouse, terrain);
    session_.Say({.to_team = true, .ping = terrain.Confine(FromGlm(at))});
  } else {
    controls_.Press(key);
  }
}

// Tells the panels and the log of changes in the connection.
void Viewer::FollowMatch() {
  using Phase = SessionStatus::Phase;
  const SessionStatus& status = session_.status();
  const Phase before = std::exchange(phase_, status.phase);
  if (before == phase_ || session_.playback() != nullptr || options_.watch) return;
  if (phase_ == Phase::kEnded) windows_.TellLeftMatch();
  if (phase_ == Phase::kConnecting && status_.ok())
    Log(LogLevel::kWarning, "the connection was lost after tick {}; trying again",
        status.tick.count);
  if (phase_ != Phase::kPlaying) return;
  if (status.connections_lost > 0) windows_.TellReconnected();
  Log(LogLevel::kInfo, "in the match at tick {}; F1 shows the keys", status.tick.count);
}

// A camera from the command line takes priority over a timeline's.
void Viewer::Aim(Extent size) {
  const Terrain& terrain = *session_.scene().terrain;
  ui_.presentation = session_.Present();
  session_.Direct(ui_.presentation);
  std::optional<CameraShot>& shot = ui_.presentation.camera;
  if (!options_.camera.empty()) shot.reset();
  ui_.view = shot ? View(ToGlm(ToFloats(shot->from)), ToGlm(ToFloats(shot->look)),
                         ToFloat(shot->fov), size)
                  : controls_.camera.ViewOf(terrain, size);
  if (shot.has_value() != windows_.IsOpen("cutscene")) windows_.Toggle("cutscene");
  session_.Look(GroundInView(ui_.view, terrain));
}

void Viewer::Update(const Input& input, Extent size, float seconds) {
  input_ = input;
  seconds_ = seconds;
  ui_.clock += seconds;
  ui_.shift = input.shift;
  if (std::exchange(language_, ui_.language) != ui_.language) windows_.Reload();
  if (ui_.chat.is_open()) {
    if (const std::optional<ChatLine> line = ui_.chat.Type(input)) session_.Say(*line);
    input_.pressed.clear();
    input_.held.clear();
  }
  for (const int key : input_.pressed) Press(key);
  if (session_.scene().pack != nullptr)
    controls_.Update(input_, ImGui::GetIO().WantCaptureMouse, ui_.view, seconds);

  if (const absl::Status status = session_.Update(seconds); !status.ok() && status_.ok()) {
    status_ = status;
    ui_.failure = Message(status);
    windows_.TellLeftMatch();
    windows_.Open("status");
  }
  FollowMatch();
  ui_.view = View({0, -1, 1}, {}, 45, size);
  // A client that has just loaded has no terrain to aim at until a scene has been built.
  if (session_.scene().pack == nullptr || phase_ == SessionStatus::Phase::kLoading)
    session_.Build({});
  if (session_.scene().pack == nullptr) return;
  Aim(size);
  const uint32_t map_version = session_.scene().map_version;
  // A reconnect can bring another pack, and what was presented belongs to the old one.
  if (session_.Build(renderer_.SceneCameraOf(ui_.view)).map_version != map_version)
    ui_.presentation = {};
}

void Viewer::Draw(GLuint framebuffer) {
  if (session_.scene().pack != nullptr) {
    const std::vector<Particle> marks =
        ui_.presentation.camera ? std::vector<Particle>() : controls_.Marks();
    renderer_.Prepare(session_.scene(), ui_.view, ui_.presentation, marks);
    renderer_.Draw(framebuffer);
  } else {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearColor(0.08F, 0.09F, 0.12F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  }
  // ImGui shows a window that fits its contents only from its second frame, and a picture has one.
  for (int pass = options_.is_headless() && ImGui::GetFrameCount() == 0 ? 3 : 1; pass-- > 0;) {
    canvas_.Begin(input_, ui_.view.size(), seconds_, session_.art(), PlayersText(ui_));
    DrawOverlay(ui_);
    windows_.Draw([this](std::string_view panel) {
      return session_.scene().pack != nullptr &&
             HidesPanel(*session_.scene().pack, ui_.presentation, panel);
    });
    if (pass > 0) ImGui::EndFrame();
  }
  canvas_.End(framebuffer);
}

}  // namespace phalanx::viewer
