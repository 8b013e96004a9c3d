#include "stream/messages.h"

#include <string>

#include "sim/registry.h"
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

uint64_t ExtensionsHash(const Registry& registry) {
  std::string names;
  for (const System& system : registry.systems()) names.append(system.name).append(" ");
  for (const CommandType& type : registry.commands()) {
    names.append(type.name).append(std::to_string(type.code)).append(" ");
  }
  return HashBytes({reinterpret_cast<const uint8_t*>(names.data()), names.size()});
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
