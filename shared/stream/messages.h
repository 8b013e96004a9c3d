#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "proto/messages_generated.h"
#include "stream/protocol_range.h"

// The framing of proto/messages.fbs, which the host and the client share.

namespace phalanx {

class Registry;

// The largest pack or snapshot, compressed or not.
inline constexpr size_t kMaxTransferBytes = size_t{1} << 30;

// The most differences that a client reports for one desync.
inline constexpr size_t kMostDifferences = 32;

// The most event types that one client can subscribe to.
inline constexpr size_t kMostEventTypes = 64;

// Equal for two programs with the same systems and commands.
uint64_t ExtensionsHash(const Registry& registry);

// A client's first message.
std::vector<uint8_t> WriteHello(const Registry& registry, const std::vector<std::string>& events,
                                ProtocolRange protocols = {});

// The protocol versions that a Hello offers.
ProtocolRange ProtocolsOf(const wire::Hello& hello);

// The event names that a Hello lists, up to kMostEventTypes.
std::vector<std::string> EventsOf(const wire::Hello& hello);

// Null unless the bytes are a whole, well-formed message. The result points into them.
const wire::ClientMessage* ReadClientMessage(const std::vector<uint8_t>& bytes);
const wire::ServerMessage* ReadServerMessage(const std::vector<uint8_t>& bytes);

// Gives a builder room for a packet's worth on the stack, so that most messages cost no allocation
// but the result's.
class StackAllocator final : public flatbuffers::DefaultAllocator {
 public:
  static constexpr size_t kBytes = 1280;

  uint8_t* allocate(size_t size) override {
    return size == kBytes ? room_.data() : DefaultAllocator::allocate(size);
  }
  void deallocate(uint8_t* bytes, size_t size) override {
    if (bytes != room_.data()) DefaultAllocator::deallocate(bytes, size);
  }

 private:
  alignas(std::max_align_t) std::array<uint8_t, kBytes> room_;
};

// Makes a message of the body that `build` adds to a builder.
template <class Build>
std::vector<uint8_t> WriteMessageWith(const Build& build) {
  StackAllocator allocator;
  flatbuffers::FlatBufferBuilder builder(StackAllocator::kBytes, &allocator);
  const auto finish = [&builder]<class Body>(flatbuffers::Offset<Body> body) {
    if constexpr (wire::ClientBodyTraits<Body>::enum_value != wire::ClientBody::NONE) {
      builder.Finish(wire::CreateClientMessage(builder, wire::ClientBodyTraits<Body>::enum_value,
                                               body.Union()));
    } else {
      builder.Finish(wire::CreateServerMessage(builder, wire::ServerBodyTraits<Body>::enum_value,
                                               body.Union()));
    }
  };
  finish(build(builder));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

// Makes a message from a generated function and its fields:
//   WriteMessage(wire::CreateNoticeDirect, "hello")
template <class Body, class... Parameters, class... Fields>
std::vector<uint8_t> WriteMessage(
    flatbuffers::Offset<Body> (*create)(flatbuffers::FlatBufferBuilder&, Parameters...),
    Fields... fields) {
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    return create(builder, static_cast<Parameters>(fields)...);
  });
}

// FlatBuffers' verifier lets through a list that is aligned only to four bytes.
std::vector<uint64_t> HashesOf(const flatbuffers::Vector<uint64_t>& field);

// An absent field is empty.
inline std::span<const uint8_t> BytesOf(const flatbuffers::Vector<uint8_t>* field) {
  return field != nullptr ? std::span(field->data(), field->size()) : std::span<const uint8_t>();
}

}  // namespace phalanx
