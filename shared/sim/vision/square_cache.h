#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace phalanx {

// One entry for each fog square that has lately held an observer. Every redraw visits all of a
// team's squares, so a cache that was smaller than the armies would never hit. This one therefore
// grows with them, and gives up only entries that no recent redraw has used.
template <class Entry>
class SquareCache {
 public:
  // Forgets everything.
  void Reset(size_t squares) {
    *this = {};
    slot_of_square_.assign(squares, kNoSlot);
  }
  bool is_set_up() const { return !slot_of_square_.empty(); }
  size_t size() const { return slots_.size() - free_.size(); }

  void StartRedraw() { ++redraws_; }

  // The result of either lasts until the next Add.
  Entry* Find(uint32_t square) {
    const uint32_t slot = slot_of_square_[square];
    if (slot == kNoSlot) return nullptr;
    slots_[slot].used = redraws_;
    return &slots_[slot].entry;
  }
  // The entry may hold what another square left in it.
  Entry& Add(uint32_t square) {
    if (free_.empty() && slots_.size() >= sweep_at_) Sweep();
    if (free_.empty()) {
      free_.push_back(static_cast<uint32_t>(slots_.size()));
      slots_.emplace_back();
    }
    Slot& slot = slots_[slot_of_square_[square] = free_.back()];
    free_.pop_back();
    slot.square = square;
    slot.used = redraws_;
    return slot.entry;
  }

  void Forget(uint32_t square) {
    if (slot_of_square_[square] == kNoSlot) return;
    free_.push_back(slot_of_square_[square]);
    slot_of_square_[square] = kNoSlot;
  }

  static constexpr size_t kAlwaysKept = 1 << 16;  // Entries; about 35 MB.
  static constexpr uint32_t kRecentRedraws = 32;  // Two for each of the most teams.

 private:
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  struct Slot {
    Entry entry{};
    uint32_t square = 0;
    uint32_t used = 0;
  };

  void Sweep() {
    for (const Slot& slot : slots_) {
      if (redraws_ - slot.used > kRecentRedraws) Forget(slot.square);
    }
    sweep_at_ = std::max(kAlwaysKept, size() + size() / 4);
  }

  std::vector<uint32_t> slot_of_square_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> free_;
  size_t sweep_at_ = kAlwaysKept;
  uint32_t redraws_ = 0;
};

}  // namespace phalanx
