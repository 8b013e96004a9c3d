#include "stream/messages.h"

#include <string>

#include "sim/core/extensions.h"
#include "sim/core/registry.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

template <class Message>
const Message* Read(const std::vector<uint8_t>& bytes) {
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!verifier.VerifyBuffer<Message>(nullptr)) return nullptr;
  const auto* message = flatbuffers::GetRoot<Message>(bytes.data());
  // The verifier lets a union name a type and hold nothing.
  return message->body() != nullptr ? message : nullptr;
}

}  // namespace

// The built-in ones are left out. The rules version speaks for them, and a release that adds one
// must not lock out the clients that players already have.
uint64_t ExtensionsHash(const Registry& registry) {
  std::string names;
  for (const System& system : registry.systems()) {
    if (system.from_game) names.append(system.name).append(" ");
  }
  for (const CommandType& type : registry.commands()) {
    if (type.code < CommandType::kFirstGameCode) continue;
    names.append(type.name).append(std::to_string(type.code)).append(" ");
  }
  return HashBytes({reinterpret_cast<const uint8_t*>(names.data()), names.size()});
}

std::vector<uint8_t> WriteHello(const Registry& registry, const std::vector<std::string>& events,
                                ProtocolRange protocols) {
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    const auto named = builder.CreateString(DescribeExtensions(registry));
    const auto names = builder.CreateVectorOfStrings(events);
    const uint32_t latest = protocols.latest > protocols.oldest ? protocols.latest : 0;
    return wire::CreateHello(builder, protocols.oldest, registry.latest_rules(),
                             ExtensionsHash(registry), named, names, latest);
  });
}

ProtocolRange ProtocolsOf(const wire::Hello& hello) {
  return {hello.protocol(), std::max(hello.protocol(), hello.latest_protocol())};
}

std::vector<std::string> EventsOf(const wire::Hello& hello) {
  std::vector<std::string> names(
      std::min(flatbuffers::VectorLength(hello.events()), kMostEventTypes));
  for (uint32_t i = 0; i < names.size(); ++i) names[i] = hello.events()->Get(i)->str();
  return names;
}

std::vector<uint64_t> HashesOf(const flatbuffers::Vector<uint64_t>& field) {
  std::vector<uint64_t> hashes(field.size());
  std::copy_n(field.Data(), hashes.size() * sizeof(uint64_t),
              reinterpret_cast<uint8_t*>(hashes.data()));
  return hashes;
}

const wire::ClientMessage* ReadClientMessage(const std::vector<uint8_t>& bytes) {
  return Read<wire::ClientMessage>(bytes);
}

const wire::ServerMessage* ReadServerMessage(const std::vector<uint8_t>& bytes) {
  return Read<wire::ServerMessage>(bytes);
}

}  // namespace phalanx
