#include <deque>
#include <functional>

#include "program/log.h"
#include "viewer/app/viewer.h"
#include "viewer/play/scenario_watch.h"

// After OpenGL ES's header, so that it includes no other OpenGL.
#include <GLFW/glfw3.h>

namespace phalanx::viewer {
namespace {

static_assert(key::kEscape == GLFW_KEY_ESCAPE && key::kHome == GLFW_KEY_HOME &&
              key::kF3 == GLFW_KEY_F3);

// Longer frames are cut to this, so that a replay too heavy for the machine slows down.
constexpr double kLongestFrame = 0.25;

// A window's events, made into one Input for each frame.
class Listener {
 public:
  explicit Listener(GLFWwindow* window) {
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
      glm::ivec2 points;
      glm::ivec2 pixels;
      glfwGetWindowSize(from, &points.x, &points.y);
      glfwGetFramebufferSize(from, &pixels.x, &pixels.y);
      Of(from).mouse_ = glm::vec2(x, y) * glm::vec2(pixels) / glm::vec2(glm::max(points, 1));
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int modifiers) {
      if (button <= kMiddleButton) Of(from).Note(true, button, action, modifiers);
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double /*x*/, double y) {
      Of(from).input_.wheel += static_cast<float>(y);
    });
    glfwSetKeyCallback(window,
                       [](GLFWwindow* from, int key, int /*scan*/, int action, int modifiers) {
                         if (action != GLFW_REPEAT) Of(from).Note(false, key, action, modifiers);
                       });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned letter) {
      Of(from).strokes_.push_back({.letter = letter});
    });
  }

  // Keys and clicks keep their order, so a key that follows a click acts on what was selected.
  Input Next() {
    glfwPollEvents();
    TakeKeys();
    const bool has_click = !strokes_.empty() && strokes_.front().is_click;
    const bool has_arrived = has_click && input_.mouse == strokes_.front().at;
    input_.mouse = has_click ? strokes_.front().at : mouse_;
    // A click waits for a frame in which the panels have seen where the mouse is.
    if (has_arrived) {
      const Stroke click = strokes_.front();
      strokes_.pop_front();
      input_.buttons[click.code] = click.down;
      input_.shift = (click.modifiers & GLFW_MOD_SHIFT) != 0;
      input_.control = (click.modifiers & GLFW_MOD_CONTROL) != 0;
    }
    Input input = input_;
    // A tap that fell within one frame is held for that frame.
    input.held.insert(input.pressed.begin(), input.pressed.end());
    input_.pressed.clear();
    input_.typed.clear();
    input_.wheel = 0;
    return input;
  }

 private:
  struct Stroke {
    bool is_click;
    int code;
    bool down;
    int modifiers;
    glm::vec2 at;
    char32_t letter;  // In place of all the above, for typed text.
  };

  // A key that edits text is the last of its frame, so that it follows the letters before it.
  void TakeKeys() {
    while (!strokes_.empty() && !strokes_.front().is_click) {
      const Stroke stroke = strokes_.front();
      strokes_.pop_front();
      if (stroke.letter != 0) input_.typed += stroke.letter;
      input_.held.erase(stroke.code);
      if (!stroke.down) continue;
      input_.held.insert(stroke.code);
      input_.pressed.push_back(stroke.code);
      if (stroke.code == key::kEnter || stroke.code == key::kBackspace) return;
    }
  }

  static Listener& Of(GLFWwindow* window) {
    return *static_cast<Listener*>(glfwGetWindowUserPointer(window));
  }

  void Note(bool is_click, int code, int action, int modifiers) {
    strokes_.push_back({is_click, code, action == GLFW_PRESS, modifiers, mouse_});
  }

  Input input_;
  glm::vec2 mouse_{-1, -1};
  std::deque<Stroke> strokes_;
};

absl::Status WindowFailure(const std::string& what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  return IoFailure(fmt::format("{} ({}). --screenshot and --video need no display", what,
                               cause != nullptr ? cause : "no cause was given"));
}

// Draws frames until the user quits, which gives false, or until `is_replaced` says so.
bool ShowFrames(GLFWwindow* window, Listener& listener, Viewer& viewer, const Session& session,
                const std::function<bool()>& is_replaced) {
  bool failed = false;
  for (double last = glfwGetTime();
       glfwWindowShouldClose(window) == 0 && !viewer.wants_to_quit();) {
    const Input input = listener.Next();
    Extent size;
    glfwGetFramebufferSize(window, &size.width, &size.height);
    const double now = glfwGetTime();
    viewer.Update(input, {std::max(size.width, 1), std::max(size.height, 1)},
                  static_cast<float>(std::min(now - std::exchange(last, now), kLongestFrame)));
    if (!viewer.status().ok() && !std::exchange(failed, true))
      LogLine(LogLevel::kWarning, Message(viewer.status()));
    viewer.Draw(0);
    glfwSwapBuffers(window);
    if (is_replaced()) return true;
  }
  Log(LogLevel::kInfo, "closed at tick {}", session.status().tick.count);
  return false;
}

absl::Status WithWindow(const ViewerOptions& options,
                        const std::function<absl::Status(GLFWwindow*, Listener&)>& run) {
  if (glfwInit() == 0) return WindowFailure("cannot open a display");
  const std::shared_ptr<void> library(nullptr, [](void*) { glfwTerminate(); });
  glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
  glfwWindowHint(GLFW_ALPHA_BITS, 0);
  GLFWwindow* window =
      glfwCreateWindow(options.size.width, options.size.height, "Phalanx", nullptr, nullptr);
  if (window == nullptr) return WindowFailure("there is no OpenGL ES 3 on this display");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  Listener listener(window);
  return run(window, listener);
}

}  // namespace

absl::Status RunInWindow(Session& session, const ViewerOptions& options) {
  return WithWindow(options, [&](GLFWwindow* window, Listener& listener) -> absl::Status {
    Viewer viewer(session, options);
    PHALANX_RETURN_IF_ERROR(viewer.OpenPanels());
    ShowFrames(window, listener, viewer, session, [] { return false; });
    return viewer.status();
  });
}

// Each battle gets a new Viewer, as the renderer and the panels keep what they made from its pack.
absl::Status WatchInWindow(ScenarioWatch& watch, const ViewerOptions& options) {
  return WithWindow(options, [&](GLFWwindow* window, Listener& listener) -> absl::Status {
    std::optional<ViewerLayout> layout;
    while (true) {
      Session& session = watch.NextSession();
      Viewer viewer(session, options);
      if (layout) {
        viewer.Restore(*layout);
      } else {
        PHALANX_RETURN_IF_ERROR(viewer.OpenPanels());
      }
      const auto is_replaced = [&] {
        const bool has_new_battle = watch.Poll();
        viewer.ShowErrors(watch.errors());
        return has_new_battle;
      };
      if (!ShowFrames(window, listener, viewer, session, is_replaced)) return viewer.status();
      if (session.playback() != nullptr) layout = viewer.layout();
    }
  });
}

}  // namespace phalanx::viewer
