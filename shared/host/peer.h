#pragma once

#include <cstdint>
#include <future>
#include <optional>

#include "host/command_queue.h"
#include "host/ticket.h"
#include "net/channels.h"
#include "stream/stream_sender.h"

namespace phalanx {

// All that a host keeps for one connection.
struct Peer {
  enum class Stage : uint8_t {
    kGreeting,  // Its Hello has not come yet.
    kLoading,
    kPlaying,
    kLeaving,  // It has been told why, and is cut off once it has heard.
  };

  bool IsAdmitted() const { return stage == Stage::kLoading || stage == Stage::kPlaying; }
  bool Is(ClientMode mode) const { return IsAdmitted() && ticket.mode == mode; }
  // It has more reliable messages waiting than is worth holding.
  bool IsSwamped() const { return channels.reliable_backlog() > size_t{1} << 20; }
  void Send(std::vector<uint8_t> message) { channels.SendReliable(ShareBytes(std::move(message))); }

  Ticket ticket;
  Stage stage = Stage::kGreeting;
  NetTime deadline{};  // For greeting, and for leaving.
  Channels channels{ChannelLimits{}};
  CommandQueue commands;
  InputQueue input;

  struct {
    bool wants_snapshot = true;
    bool subscribed = false;  // It is sent each tick.
    bool told_slow = false;
    NetTime next_snapshot{};                   // The earliest that it may have another.
    std::shared_future<SharedBytes> snapshot;  // While it is being compressed.
  } lockstep;

  struct {
    StreamSender sender;
    std::optional<Camera> camera;  // None until the client has said where it looks.
  } streamed;
};

}  // namespace phalanx
