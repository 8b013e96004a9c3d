#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx::viewer {

// What a panel does on each event that it listens to, by the event's number.
using Bindings = std::map<int, std::function<void()>>;

// The first six calls come in this order, and Show and Hide may repeat in the middle.
class Panel {
 public:
  virtual ~Panel() = default;

  virtual void Load() {}
  virtual void Activate(Bindings& /*bindings*/) {}
  virtual void Show() {}
  virtual void Hide() {}
  virtual void Deactivate() {}  // Its bindings are gone by now.
  virtual void Unload() {}

  // After the Show that comes of an exclusive panel's closing.
  virtual void Uncovered() {}
  virtual void Reconnected() {}
  virtual void LeftMatch() {}
  virtual void Draw() {}
};

enum class Layer : uint8_t { kNormal, kFunction, kTips, kGuide, kTop };  // Back to front.

enum class PanelKind : uint8_t {
  kPlain,       // Never hidden by another panel.
  kNormal,      // Joins the main group, unless it is given another.
  kExclusive,   // Hides the normal and exclusive groups below it.
  kStandalone,  // Its whole group is never hidden that way.
};

struct PanelSpec {
  std::string name;
  Layer layer = Layer::kNormal;
  PanelKind kind = PanelKind::kPlain;
  std::string group;  // If empty, the main group for a normal panel, and otherwise its own.
};

// Opens panels in groups, which it keeps on a stack. It knows nothing of graphics. A panel may
// open and close panels from Draw, from a binding and from a notice.
class WindowManager {
 public:
  static constexpr std::string_view kMainGroup = "main";

  WindowManager() = default;
  WindowManager(const WindowManager&) = delete;
  ~WindowManager() { CloseAll(); }

  void Register(PanelSpec spec, std::unique_ptr<Panel> panel);
  std::vector<std::string> names() const;

  // Puts its group on top, except the main group, which is always at the bottom. False if no panel
  // has that name.
  bool Open(std::string_view name, std::string_view group = {});
  void Close(std::string_view name);
  void Toggle(std::string_view name);
  void CloseAll();

  bool IsOpen(std::string_view name) const;

  // Takes every open panel down and up again, as a change of language needs.
  void Reload();
  void TellReconnected();
  void TellLeftMatch();

  // Gives an event to the frontmost open panel that has bound it. False if none has.
  bool Send(int event);
  // Back to front, but for those whose names `is_left_out` picks.
  void Draw(const std::function<bool(std::string_view)>& is_left_out = {});

 private:
  struct Entry {
    PanelSpec spec;
    std::unique_ptr<Panel> panel;
    Bindings bindings;
    bool open = false;
    bool shown = false;
    bool covered = false;  // It was shown, until an exclusive panel hid it.
  };
  struct Group {
    std::string name;
    std::vector<Entry*> members;  // Oldest first.

    bool Has(PanelKind kind) const;
  };

  Entry* Find(std::string_view name) const;
  std::vector<Entry*> BackToFront() const;
  static void BringUp(Entry& entry);
  static void TakeDown(Entry& entry);
  void Remove(Entry& entry);
  void Arrange();

  std::vector<std::unique_ptr<Entry>> entries_;
  std::vector<Group> stack_;
};

}  // namespace phalanx::viewer
