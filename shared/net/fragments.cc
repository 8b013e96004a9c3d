#include "net/fragments.h"

#include <algorithm>
#include <utility>

#include "net/wire.h"

namespace phalanx {

int64_t FragmentSender::Push(SharedBytes message) {
  backlog_ += message->size();
  pushed_ += static_cast<int64_t>((std::max<size_t>(message->size(), 1) - 1) / kFragmentBytes + 1);
  queue_.push_back({std::move(message)});
  return pushed_;
}

Fragment FragmentSender::Cut(const Piece& piece, int64_t number) {
  const auto rest = std::span(*piece.message).subspan(piece.offset);
  return {number, rest.size() <= kFragmentBytes, rest.first(std::min(rest.size(), kFragmentBytes))};
}

std::optional<Fragment> FragmentSender::Peek() {
  while (!lost_.empty() && IsAcked(lost_.front())) lost_.pop_front();
  if (!lost_.empty()) return Cut(out_[lost_.front() - first_], lost_.front());
  if (queue_.empty() || out_.size() == window_) return std::nullopt;
  return Cut(queue_.front(), first_ + std::ssize(out_));
}

void FragmentSender::Pop() {
  if (!lost_.empty()) {
    lost_.pop_front();
    return;
  }
  Piece& next = queue_.front();
  out_.push_back(next);
  next.offset += kFragmentBytes;
  if (next.offset >= next.message->size()) queue_.pop_front();
}

void FragmentSender::OnAcked(int64_t number) {
  if (IsAcked(number)) return;
  Piece& piece = out_[number - first_];
  backlog_ -= Cut(piece, number).bytes.size();
  piece.message.reset();
  for (; !out_.empty() && !out_.front().message; ++first_) out_.pop_front();
}

bool FragmentReceiver::Accept(uint16_t wire_number, bool last, std::span<const uint8_t> bytes,
                              std::vector<std::vector<uint8_t>>& messages) {
  const int64_t number = Unwrap(wire_number, next_);
  if (number < next_) return true;
  if (static_cast<size_t>(number - next_) >= window_) return false;
  if (bytes.size() > std::min(kFragmentBytes, max_message_)) return false;
  early_.try_emplace(number, Early{last, {bytes.begin(), bytes.end()}});

  for (auto it = early_.begin(); it != early_.end() && it->first == next_; it = early_.erase(it)) {
    const Early& fragment = it->second;
    if (message_.size() + fragment.bytes.size() > max_message_) return false;
    message_.insert(message_.end(), fragment.bytes.begin(), fragment.bytes.end());
    if (fragment.last) messages.push_back(std::exchange(message_, {}));
    ++next_;
  }
  return true;
}

}  // namespace phalanx
