#include "host/host.h"

#include <algorithm>
#include <utility>

namespace phalanx {

Host::Host(World& world, HostOptions options, DatagramSink send, NetTime now)
    : options_(std::move(options)),
      authority_(world, options_, link_, now),
      gateway_(world, options_, link_, std::move(send), now) {
  Exchange(now);
}

void Host::Exchange(NetTime now) {
  authority_.TakeRequests();
  gateway_.TakeNews(now);
}

Drop Host::Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
  const Drop drop = gateway_.Receive(from, datagram, now);
  Exchange(now);
  return drop;
}

bool Host::Advance(NetTime now) {
  gateway_.Report(now);
  const bool ticked = authority_.Advance(now);
  gateway_.TakeNews(now);
  gateway_.ServeStreams(now);
  return ticked;
}

void Host::Flush(NetTime now) {
  gateway_.Turn(now);
  if (authority_.AnswerSnapshotRequest()) gateway_.Turn(now);
  Exchange(now);
}

int Host::Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason,
               NetTime now) {
  const int kicked = gateway_.Kick(name, slot, reason, now);
  Exchange(now);
  return kicked;
}

void Host::Stop(NetTime now) {
  authority_.Stop();
  Exchange(now);
}

NetTime Host::IdleTime(NetTime now) const {
  return std::clamp(authority_.NextPeriod() - now, NetTime::zero(), gateway_.IdleTime());
}

}  // namespace phalanx
