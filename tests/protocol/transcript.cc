#include "tests/protocol/transcript.h"

#include "compress/zstd.h"
#include "net/wire.h"
#include "stream/messages.h"

namespace phalanx::protocol {
namespace {

constexpr size_t kMostBytes = size_t{16} << 20;

}  // namespace

std::string Exchange::Kind() const {
  return from_server ? wire::EnumNameServerBody(ReadServerMessage(bytes)->body_type())
                     : wire::EnumNameClientBody(ReadClientMessage(bytes)->body_type());
}

void Exchange::SendOn(Channels& channels) const {
  if (lane == Lane::kUnreliable) channels.SendUnreliable(ShareBytes(bytes));
  if (lane == Lane::kReliable) channels.SendReliable(ShareBytes(bytes));
  if (lane == Lane::kBulk) channels.SendBulk(ShareBytes(bytes));
}

std::vector<uint8_t> SaveTranscript(const Transcript& transcript) {
  std::vector<uint8_t> plain;
  WireWriter out(plain);
  for (const Exchange& exchange : transcript) {
    out.Put(exchange.step);
    out.Put(exchange.client);
    out.Put(static_cast<uint8_t>(exchange.from_server));
    out.Put(static_cast<uint8_t>(exchange.lane));
    out.Put(static_cast<uint32_t>(exchange.bytes.size()));
    out.PutBytes(exchange.bytes);
  }
  return Compress(plain, 19);
}

Transcript LoadTranscript(std::span<const uint8_t> file) {
  const std::vector<uint8_t> plain = Decompress(file, kMostBytes).value();
  Transcript transcript;
  for (WireReader in(plain); in.remaining() > 0;) {
    Exchange exchange{in.Get<uint16_t>(), in.Get<uint8_t>(), in.Get<uint8_t>() != 0,
                      static_cast<Lane>(in.Get<uint8_t>())};
    const std::span<const uint8_t> bytes = in.Take(in.Get<uint32_t>());
    exchange.bytes.assign(bytes.begin(), bytes.end());
    transcript.push_back(std::move(exchange));
  }
  return transcript;
}

}  // namespace phalanx::protocol
