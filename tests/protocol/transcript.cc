#include "tests/protocol/transcript.h"

#include <algorithm>
#include <map>

#include "compress/lz4.h"
#include "compress/zstd.h"
#include "net/wire.h"
#include "stream/messages.h"

namespace phalanx::protocol {
namespace {

constexpr size_t kMostBytes = size_t{16} << 20;

// Overwrites a part of a message where it lies, so that the layout is still compared.
template <class Number>
void Overwrite(const uint8_t* at, Number value) {
  std::copy_n(reinterpret_cast<const uint8_t*>(&value), sizeof value, const_cast<uint8_t*>(at));
}

const uint8_t* FieldOf(const void* table, flatbuffers::voffset_t field) {
  return static_cast<const flatbuffers::Table*>(table)->GetAddressOf(field);
}

class Normaliser {
 public:
  void ClientMessage(std::vector<uint8_t>& bytes) {
    const wire::ClientMessage& message = *ReadClientMessage(bytes);
    if (const auto* hello = message.body_as_Hello()) {
      Overwrite(FieldOf(hello, wire::Hello::VT_RULES), uint32_t{0});
    } else if (const auto* orders = message.body_as_Orders()) {
      Overwrite(FieldOf(orders, wire::Orders::VT_SESSION), uint64_t{0});
    } else if (const auto* want = message.body_as_Want()) {
      Renumber(*want->hashes());
    }
  }

  void ServerMessage(std::vector<uint8_t>& bytes) {
    const wire::ServerMessage& message = *ReadServerMessage(bytes);
    if (const auto* welcome = message.body_as_Welcome()) {
      Renumber(*welcome->simulation());
    } else if (const auto* pack = message.body_as_PackData()) {
      const auto plain = DecompressLz4(BytesOf(pack->bytes()), kMostBytes).value();
      bytes = WriteMessage(wire::CreatePackDataDirect, NumberOf(pack->hash()), &plain);
    } else if (const auto* snapshot = message.body_as_Snapshot()) {
      const auto plain = Decompress(BytesOf(snapshot->compressed()), kMostBytes).value();
      bytes = WriteMessage(wire::CreateSnapshotDirect, snapshot->hash(), &plain);
    } else if (const auto* evidence = message.body_as_Evidence()) {
      const auto plain = Decompress(BytesOf(evidence->compressed()), kMostBytes).value();
      bytes = WriteMessage(wire::CreateEvidenceDirect, evidence->tick(), &plain);
    }
  }

 private:
  uint64_t NumberOf(uint64_t hash) {
    return numbers_.try_emplace(hash, numbers_.size() + 1).first->second;
  }
  void Renumber(const flatbuffers::Vector<uint64_t>& list) {
    const std::vector<uint64_t> hashes = HashesOf(list);
    for (size_t i = 0; i < hashes.size(); ++i)
      Overwrite(list.Data() + i * sizeof(uint64_t), NumberOf(hashes[i]));
  }

  std::map<uint64_t, uint64_t> numbers_;
};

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

Transcript Normalised(Transcript transcript) {
  std::map<uint8_t, Normaliser> by_client;
  for (Exchange& exchange : transcript) {
    Normaliser& normaliser = by_client[exchange.client];
    if (exchange.from_server) {
      normaliser.ServerMessage(exchange.bytes);
    } else {
      normaliser.ClientMessage(exchange.bytes);
    }
  }
  return transcript;
}

}  // namespace phalanx::protocol
