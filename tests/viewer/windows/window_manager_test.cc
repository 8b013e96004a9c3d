#include "viewer/windows/window_manager.h"

#include <gtest/gtest.h>

#include <utility>

namespace phalanx::viewer {
namespace {

// Writes each call into a shared log.
class Spy final : public Panel {
 public:
  Spy(std::string name, std::string& log) : name_(std::move(name)), log_(log) {}

  void Load() override { Note("load"); }
  void Activate(Bindings& bindings) override {
    Note("activate");
    bindings[1] = [this] { Note("event"); };
  }
  void Show() override { Note("show"); }
  void Hide() override { Note("hide"); }
  void Deactivate() override { Note("deactivate"); }
  void Unload() override { Note("unload"); }
  void Uncovered() override { Note("uncovered"); }
  void Reconnected() override { Note("reconnected"); }
  void LeftMatch() override { Note("left"); }
  void Draw() override { Note("draw"); }

 private:
  void Note(const std::string& call) { log_ += (log_.empty() ? "" : " ") + name_ + "." + call; }

  std::string name_;
  std::string& log_;
};

class Windows : public testing::Test {
 protected:
  void Open(const PanelSpec& spec, std::string_view group = {}) {
    windows_.Register(spec, std::make_unique<Spy>(spec.name, log_));
    windows_.Open(spec.name, group);
  }
  std::string Calls() { return std::exchange(log_, ""); }
  std::string Drawn() {
    log_.clear();
    windows_.Draw();
    return Calls();
  }

  std::string log_;
  WindowManager windows_;
};

TEST_F(Windows, APanelGoesThroughItsLifeInOrderAndOnce) {
  EXPECT_FALSE(windows_.Open("a"));
  Open({"a"});
  windows_.Open("a");
  EXPECT_EQ(Calls(), "a.load a.activate a.show");
  windows_.Close("a");
  windows_.Close("a");
  EXPECT_EQ(Calls(), "a.hide a.deactivate a.unload");
}

TEST_F(Windows, AnEventGoesToTheFrontmostPanelWhileItIsActive) {
  Open({"front", Layer::kTop});
  Open({"back"});
  Calls();
  EXPECT_TRUE(windows_.Send(1));
  EXPECT_FALSE(windows_.Send(2));
  EXPECT_EQ(Calls(), "front.event");
  windows_.Close("front");
  Calls();
  windows_.Send(1);
  EXPECT_EQ(Calls(), "back.event");
  windows_.Close("back");
  EXPECT_FALSE(windows_.Send(1));
}

TEST_F(Windows, LayersComeBeforeTheOrderOfOpening) {
  Open({"top", Layer::kTop});
  Open({"tips", Layer::kTips});
  Open({"guide", Layer::kGuide});
  Open({"first"});
  Open({"function", Layer::kFunction});
  Open({"second"});
  EXPECT_EQ(Drawn(), "first.draw second.draw function.draw tips.draw guide.draw top.draw");
  windows_.Open("first");
  EXPECT_EQ(Drawn(), "second.draw first.draw function.draw tips.draw guide.draw top.draw");
}

TEST_F(Windows, AnExclusivePanelHidesNormalAndExclusiveGroupsUntilItCloses) {
  Open({"hud", Layer::kNormal, PanelKind::kNormal});
  Open({"plain"});
  Open({"chat", Layer::kNormal, PanelKind::kStandalone});
  Calls();
  Open({"menu", Layer::kNormal, PanelKind::kExclusive});
  EXPECT_EQ(Calls(), "menu.load menu.activate hud.hide menu.show");
  Open({"help", Layer::kNormal, PanelKind::kExclusive});
  EXPECT_EQ(Drawn(), "plain.draw chat.draw help.draw");
  windows_.Close("help");
  EXPECT_EQ(Calls(), "help.hide help.deactivate help.unload menu.show menu.uncovered");
  windows_.Close("menu");
  EXPECT_EQ(Calls(), "menu.hide menu.deactivate menu.unload hud.show hud.uncovered");
}

TEST_F(Windows, ANormalPanelOpenedUnderAnExclusiveOneWaitsInTheMainGroup) {
  Open({"menu", Layer::kNormal, PanelKind::kExclusive});
  Calls();
  Open({"hud", Layer::kNormal, PanelKind::kNormal});
  EXPECT_EQ(Calls(), "hud.load hud.activate");
  windows_.Close("menu");
  EXPECT_EQ(Drawn(), "hud.draw");
}

TEST_F(Windows, AGroupIsConfiguredOrGivenAndIsCoveredAsOne) {
  Open({"shop", Layer::kNormal, PanelKind::kExclusive, "trade"});
  Open({"bag", Layer::kNormal, PanelKind::kNormal, "elsewhere"}, "trade");
  EXPECT_EQ(Drawn(), "shop.draw bag.draw");
  Open({"menu", Layer::kNormal, PanelKind::kExclusive});
  EXPECT_EQ(Drawn(), "menu.draw");
}

TEST_F(Windows, AStandalonePanelKeepsItsGroupInSight) {
  Open({"bag", Layer::kNormal, PanelKind::kNormal}, "side");
  Open({"chat", Layer::kNormal, PanelKind::kStandalone}, "side");
  Open({"menu", Layer::kNormal, PanelKind::kExclusive});
  EXPECT_EQ(Drawn(), "bag.draw chat.draw menu.draw");
}

TEST_F(Windows, ReloadingKeepsWhatIsHiddenAndNoticesReachEveryOpenPanel) {
  Open({"hud", Layer::kNormal, PanelKind::kNormal});
  Open({"menu", Layer::kTop, PanelKind::kExclusive});
  Calls();
  windows_.Reload();
  EXPECT_EQ(Calls(),
            "hud.deactivate hud.unload hud.load hud.activate "
            "menu.hide menu.deactivate menu.unload menu.load menu.activate menu.show");
  windows_.TellReconnected();
  windows_.TellLeftMatch();
  EXPECT_EQ(Calls(), "hud.reconnected menu.reconnected hud.left menu.left");
}

}  // namespace
}  // namespace phalanx::viewer
