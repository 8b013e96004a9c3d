#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

// An ordered stream of messages, cut into numbered fragments. No fragment states an offset or a
// total size, so there is none to trust: a message is its fragments in order, up to a last one.

namespace phalanx {

// A message that many connections can send without a copy each.
using SharedBytes = std::shared_ptr<const std::vector<uint8_t>>;

inline SharedBytes ShareBytes(std::vector<uint8_t> bytes) {
  return std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
}

inline constexpr size_t kFragmentBytes = 1024;

struct Fragment {
  int64_t number = 0;
  bool last = false;
  std::span<const uint8_t> bytes;
};

class FragmentSender {
 public:
  // At most `window` fragments are out, counted from the oldest that is not acked.
  explicit FragmentSender(size_t window) : window_(window) {}

  // Gives a mark for HasDelivered.
  int64_t Push(SharedBytes message);
  // Whether that message and all before it are acked.
  bool HasDelivered(int64_t mark) const { return first_ >= mark; }

  // The fragment to send next, lost ones first. Pop says that it has gone.
  std::optional<Fragment> Peek();
  void Pop();

  void OnAcked(int64_t number);
  void OnLost(int64_t number) { lost_.push_back(number); }

  // The bytes that are pushed and not yet acked.
  size_t backlog() const { return backlog_; }

 private:
  struct Piece {
    SharedBytes message;  // Null once acked.
    size_t offset = 0;
  };
  static Fragment Cut(const Piece& piece, int64_t number);
  bool IsAcked(int64_t number) const { return number < first_ || !out_[number - first_].message; }

  size_t window_;
  std::deque<Piece> queue_;  // Whole messages; the first may be partly sent.
  std::deque<Piece> out_;    // The fragments from number first_ on.
  int64_t first_ = 0;
  std::deque<int64_t> lost_;
  int64_t pushed_ = 0;  // In fragments.
  size_t backlog_ = 0;
};

class FragmentReceiver {
 public:
  FragmentReceiver(size_t window, size_t max_message)
      : window_(window), max_message_(max_message) {}

  // Appends the messages that this fragment completes. False if the sender broke the rules: the
  // fragment is beyond the window or the message beyond its limit.
  [[nodiscard]] bool Accept(uint16_t wire_number, bool last, std::span<const uint8_t> bytes,
                            std::vector<std::vector<uint8_t>>& messages);

 private:
  struct Early {
    bool last = false;
    std::vector<uint8_t> bytes;
  };

  size_t window_;
  size_t max_message_;
  int64_t next_ = 0;
  std::map<int64_t, Early> early_;
  std::vector<uint8_t> message_;
};

}  // namespace phalanx
