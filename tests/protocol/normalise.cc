#include "tests/protocol/normalise.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "compress/lz4.h"
#include "compress/zstd.h"
#include "host/ledger.h"
#include "replay/chunk.h"
#include "stream/messages.h"

namespace phalanx::protocol {
namespace {

constexpr size_t kMostPlainBytes = size_t{16} << 20;

template <class Number>
void Overwrite(const uint8_t* at, Number value) {
  std::memcpy(const_cast<uint8_t*>(at), &value, sizeof value);
}

const uint8_t* FieldOf(const void* table, flatbuffers::voffset_t field) {
  return static_cast<const flatbuffers::Table*>(table)->GetAddressOf(field);
}

std::vector<uint8_t> Plain(std::span<const uint8_t> frame) {
  return Decompress(frame, kMostPlainBytes).value();
}

// Gives each value a number, in order of mention.
class Numbering {
 public:
  uint64_t NumberOf(uint64_t value) {
    return numbers_.try_emplace(value, numbers_.size() + 1).first->second;
  }

 private:
  std::map<uint64_t, uint64_t> numbers_;
};

std::vector<uint64_t> RandomIdsIn(const Exchange& exchange) {
  if (!exchange.from_server) {
    const auto* orders = ReadClientMessage(exchange.bytes)->body_as_Orders();
    return orders != nullptr ? std::vector{orders->session()} : std::vector<uint64_t>();
  }
  const wire::ServerMessage& message = *ReadServerMessage(exchange.bytes);
  if (const auto* committed = message.body_as_Committed()) return {committed->session()};
  const auto* entry = message.body_as_JournalEntry();
  if (entry == nullptr) return {};
  const Ledger ledger = Ledger::Decode(BytesOf(entry->ledger())).value();
  std::vector<uint64_t> ids;
  for (const auto& [slot, holder] : ledger.holders) {
    if (holder.player) ids.push_back(*holder.player);
  }
  for (const auto& [slot, player] : ledger.players) {
    ids.push_back(player.ticket.player);
    if (player.orders) ids.push_back(player.orders->session);
  }
  ids.insert(ids.end(), ledger.roster.begin(), ledger.roster.end());
  ids.insert(ids.end(), ledger.banned.begin(), ledger.banned.end());
  return ids;
}

std::vector<uint8_t> WithPlainPack(std::span<const uint8_t> journal) {
  std::vector<uint8_t> plain(journal.begin(), journal.begin() + kReplayMagic.size());
  for (journal = journal.subspan(kReplayMagic.size()); !journal.empty();) {
    ChunkHead head{};
    std::memcpy(&head, journal.data(), sizeof head);
    const std::span<const uint8_t> chunk = journal.first(sizeof head + head.size);
    if (head.kind == ChunkKind::kPack) {
      std::ranges::copy(MakeChunk(head.kind, head.tick, Plain(chunk.subspan(sizeof head))),
                        std::back_inserter(plain));
    } else {
      std::ranges::copy(chunk, std::back_inserter(plain));
    }
    journal = journal.subspan(chunk.size());
  }
  return plain;
}

void Renumber(const flatbuffers::Vector<uint64_t>& list, Numbering& packs) {
  const std::vector<uint64_t> hashes = HashesOf(list);
  for (size_t i = 0; i < hashes.size(); ++i)
    Overwrite(list.Data() + i * sizeof(uint64_t), packs.NumberOf(hashes[i]));
}

void NormaliseClientMessage(std::vector<uint8_t>& bytes, Numbering& packs) {
  const wire::ClientMessage& message = *ReadClientMessage(bytes);
  if (const auto* hello = message.body_as_Hello()) {
    Overwrite(FieldOf(hello, wire::Hello::VT_RULES), uint32_t{0});
  } else if (const auto* want = message.body_as_Want()) {
    Renumber(*want->hashes(), packs);
  }
}

void NormaliseServerMessage(std::vector<uint8_t>& bytes, Numbering& packs) {
  const wire::ServerMessage& message = *ReadServerMessage(bytes);
  if (const auto* welcome = message.body_as_Welcome()) {
    Renumber(*welcome->simulation(), packs);
  } else if (const auto* pack = message.body_as_PackData();
             pack != nullptr && pack->bytes()->size() > 0) {
    const auto plain = DecompressLz4(BytesOf(pack->bytes()), kMostPlainBytes).value();
    bytes = WriteMessage(wire::CreatePackDataDirect, packs.NumberOf(pack->hash()), &plain);
  } else if (const auto* snapshot = message.body_as_Snapshot()) {
    const auto plain = Plain(BytesOf(snapshot->compressed()));
    bytes = WriteMessage(wire::CreateSnapshotDirect, snapshot->hash(), &plain);
  } else if (const auto* evidence = message.body_as_Evidence()) {
    const auto plain = Plain(BytesOf(evidence->compressed()));
    bytes = WriteMessage(wire::CreateEvidenceDirect, evidence->tick(), &plain);
  } else if (const auto* handover = message.body_as_Handover()) {
    const auto journal = WithPlainPack(BytesOf(handover->journal()));
    const std::vector<uint8_t> ledger(handover->ledger()->begin(), handover->ledger()->end());
    const auto plain = Plain(BytesOf(handover->compressed()));
    bytes = WriteMessage(wire::CreateHandoverDirect, handover->sequence(), &journal, &ledger,
                         handover->tick(), handover->hash(), &plain);
  }
}

}  // namespace

Transcript WithoutRandomIds(Transcript transcript) {
  // It makes a number too unusual to occur in a message by chance.
  constexpr uint64_t kMark = 0x1D1D'1D1D'1D1D'1D00;
  Numbering ids;
  for (Exchange& exchange : transcript) {
    const std::vector<uint8_t> before = exchange.bytes;
    for (const uint64_t id : RandomIdsIn(exchange)) {
      for (size_t at = 0; at + sizeof id <= before.size(); ++at) {
        if (std::memcmp(&before[at], &id, sizeof id) == 0)
          Overwrite(&exchange.bytes[at], kMark + ids.NumberOf(id));
      }
    }
  }
  return transcript;
}

Transcript Normalised(Transcript transcript) {
  transcript = WithoutRandomIds(std::move(transcript));
  std::map<uint8_t, Numbering> packs;  // By client.
  for (Exchange& exchange : transcript) {
    if (exchange.from_server) {
      NormaliseServerMessage(exchange.bytes, packs[exchange.client]);
    } else {
      NormaliseClientMessage(exchange.bytes, packs[exchange.client]);
    }
  }
  return transcript;
}

Exchange WithSession(Exchange message, uint64_t session) {
  if (const auto* committed = ReadServerMessage(message.bytes)->body_as_Committed())
    Overwrite(FieldOf(committed, wire::Committed::VT_SESSION), session);
  return message;
}

}  // namespace phalanx::protocol
