#include "viewer/windows/window_manager.h"

#include <algorithm>
#include <utility>

namespace phalanx::viewer {

bool WindowManager::Group::Has(PanelKind kind) const {
  return std::ranges::any_of(members, [&](const Entry* entry) { return entry->spec.kind == kind; });
}

void WindowManager::Register(PanelSpec spec, std::unique_ptr<Panel> panel) {
  entries_.push_back(std::make_unique<Entry>(Entry{std::move(spec), std::move(panel)}));
}

std::vector<std::string> WindowManager::names() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& entry : entries_) all.push_back(entry->spec.name);
  return all;
}

WindowManager::Entry* WindowManager::Find(std::string_view name) const {
  for (const auto& entry : entries_) {
    if (entry->spec.name == name) return entry.get();
  }
  return nullptr;
}

bool WindowManager::IsOpen(std::string_view name) const {
  const Entry* entry = Find(name);
  return entry != nullptr && entry->open;
}

void WindowManager::BringUp(Entry& entry) {
  entry.open = true;
  entry.panel->Load();
  entry.panel->Activate(entry.bindings);
}

void WindowManager::TakeDown(Entry& entry) {
  entry.open = entry.covered = false;
  if (std::exchange(entry.shown, false)) entry.panel->Hide();
  entry.bindings.clear();
  entry.panel->Deactivate();
  entry.panel->Unload();
}

void WindowManager::Remove(Entry& entry) {
  for (Group& group : stack_) std::erase(group.members, &entry);
  std::erase_if(stack_, [](const Group& group) { return group.members.empty(); });
}

bool WindowManager::Open(std::string_view name, std::string_view group) {
  Entry* entry = Find(name);
  if (entry == nullptr) return false;
  if (group.empty()) group = entry->spec.group;
  if (group.empty()) group = entry->spec.kind == PanelKind::kNormal ? kMainGroup : name;

  Remove(*entry);
  Group joined{std::string(group)};
  if (const auto found = std::ranges::find(stack_, group, &Group::name); found != stack_.end()) {
    joined = std::move(*found);
    stack_.erase(found);
  }
  joined.members.push_back(entry);
  stack_.insert(group == kMainGroup ? stack_.begin() : stack_.end(), std::move(joined));
  if (!entry->open) BringUp(*entry);
  Arrange();
  return true;
}

void WindowManager::Close(std::string_view name) {
  Entry* entry = Find(name);
  if (entry == nullptr || !entry->open) return;
  Remove(*entry);
  TakeDown(*entry);
  Arrange();
}

void WindowManager::Toggle(std::string_view name) {
  if (IsOpen(name)) {
    Close(name);
  } else {
    Open(name);
  }
}

void WindowManager::CloseAll() {
  const std::vector<Entry*> open = BackToFront();
  stack_.clear();
  std::for_each(open.rbegin(), open.rend(), [](Entry* entry) { TakeDown(*entry); });
}

// All hiding comes before any showing, so two exclusive groups are never shown at once.
void WindowManager::Arrange() {
  std::vector<Entry*> to_show;
  bool under_exclusive = false;
  for (size_t i = stack_.size(); i-- > 0;) {
    const Group& group = stack_[i];
    const bool exclusive = group.Has(PanelKind::kExclusive);
    const bool hidden = under_exclusive && !group.Has(PanelKind::kStandalone) &&
                        (exclusive || group.Has(PanelKind::kNormal));
    under_exclusive |= exclusive;
    if (!hidden) to_show.insert(to_show.begin(), group.members.begin(), group.members.end());
    for (Entry* entry : group.members) {
      if (!hidden || !std::exchange(entry->shown, false)) continue;
      entry->covered = true;
      entry->panel->Hide();
    }
  }
  for (Entry* entry : to_show) {
    if (std::exchange(entry->shown, true)) continue;
    entry->panel->Show();
    if (std::exchange(entry->covered, false)) entry->panel->Uncovered();
  }
}

std::vector<WindowManager::Entry*> WindowManager::BackToFront() const {
  std::vector<Entry*> order;
  for (const Group& group : stack_) {
    for (Entry* entry : group.members) {
      const auto layer_of = [](const Entry* other) { return other->spec.layer; };
      order.insert(std::ranges::upper_bound(order, entry->spec.layer, {}, layer_of), entry);
    }
  }
  return order;
}

void WindowManager::Reload() {
  for (Entry* entry : BackToFront()) {
    const bool covered = entry->covered;
    TakeDown(*entry);
    BringUp(*entry);
    entry->covered = covered;
  }
  Arrange();
}

void WindowManager::TellReconnected() {
  for (Entry* entry : BackToFront()) {
    if (entry->open) entry->panel->Reconnected();
  }
}

void WindowManager::TellLeftMatch() {
  for (Entry* entry : BackToFront()) {
    if (entry->open) entry->panel->LeftMatch();
  }
}

bool WindowManager::Send(int event) {
  const std::vector<Entry*> order = BackToFront();
  const auto bound = std::find_if(order.rbegin(), order.rend(), [event](const Entry* entry) {
    return entry->bindings.contains(event);
  });
  if (bound == order.rend()) return false;
  // A copy, as the action may close its own panel.
  std::function<void()>((*bound)->bindings[event])();
  return true;
}

void WindowManager::Draw(const std::function<bool(std::string_view)>& is_left_out) {
  for (Entry* entry : BackToFront()) {
    if (entry->shown && !(is_left_out && is_left_out(entry->spec.name))) entry->panel->Draw();
  }
}

}  // namespace phalanx::viewer
