#include "host/ledger.h"

#include "io/file.h"
#include "net/wire.h"
#include "replay/replay.h"

namespace phalanx {
namespace {

// An entry is a series of records, each of which starts with one of these. Add to the end.
enum class RecordKind : uint8_t {
  kTerms,
  kPhase,
  kEpoch,
  kRole,
  kDraining,
  kHolder,
  kPlayer,
  kRostered,
  kBanned,
};

// Each record's layout is written once, for a RecordWriter or a RecordReader.
void Code(auto& io, auto& terms)
  requires std::same_as<std::decay_t<decltype(terms)>, MatchTerms>
{
  io(terms.name, terms.id, terms.created, terms.min_players, terms.longest_lobby,
     terms.last_tick.count, terms.from_matchmaker, terms.waits_for_ready);
}

void Code(auto& io, auto& holder)
  requires std::same_as<std::decay_t<decltype(holder)>, SlotHolder>
{
  io(holder.player, holder.until, holder.reserved, holder.rostered, holder.name);
}

void Code(auto& io, auto& mark)
  requires std::same_as<std::decay_t<decltype(mark)>, OrderMark>
{
  io(mark.session, mark.number, mark.taken);
}

void Code(auto& io, auto& player)
  requires std::same_as<std::decay_t<decltype(player)>, PlayerHistory>
{
  io(player.ticket.player, player.ticket.mode, player.ticket.name, player.connections,
     player.accepted, player.refused, player.orders);
}

class RecordWriter {
 public:
  explicit RecordWriter(std::vector<uint8_t>& bytes) : out_(bytes) {}

  void operator()(const auto&... fields) { (Put(fields), ...); }

 private:
  void Put(NetTime time) { out_.Put(static_cast<uint64_t>(time.count())); }
  void Put(const std::string& text) {
    out_.Put(static_cast<uint16_t>(text.size()));
    out_.PutBytes(AsBytes(text));
  }
  template <class T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }
  template <class T>
  void Put(const T& value) {
    if constexpr (std::is_class_v<T>) {
      Code(*this, value);
    } else {
      out_.Put(static_cast<uint64_t>(value), sizeof value);
    }
  }

  WireWriter out_;
};

class RecordReader {
 public:
  explicit RecordReader(std::span<const uint8_t> bytes) : in_(bytes) {}

  void operator()(auto&... fields) { (Get(fields), ...); }
  template <class T>
  T Next() {
    T value{};
    Get(value);
    return value;
  }
  bool ok() const { return in_.ok() && is_in_range_; }
  bool at_end() const { return in_.remaining() == 0; }

 private:
  template <class Enum>
  void GetUpTo(Enum last, Enum& value) {
    value = static_cast<Enum>(in_.Get<uint8_t>());
    is_in_range_ &= value <= last;
  }
  void Get(RecordKind& kind) { GetUpTo(RecordKind::kBanned, kind); }
  void Get(Phase& phase) { GetUpTo(Phase::kEnded, phase); }
  void Get(JournalRole& role) { GetUpTo(JournalRole::kSuperseded, role); }
  void Get(ClientMode& mode) { GetUpTo(ClientMode::kLockstep, mode); }
  void Get(NetTime& time) { time = NetTime(static_cast<int64_t>(in_.Get<uint64_t>())); }
  void Get(std::string& text) {
    const std::span<const uint8_t> bytes = in_.Take(in_.Get<uint16_t>());
    text.assign(bytes.begin(), bytes.end());
  }
  template <class T>
  void Get(std::optional<T>& value) {
    value = Next<bool>() ? std::optional(Next<T>()) : std::nullopt;
  }
  template <class T>
  void Get(T& value) {
    if constexpr (std::is_class_v<T>) {
      Code(*this, value);
    } else {
      value = static_cast<T>(in_.Get<uint64_t>(sizeof value));
    }
  }

  WireReader in_;
  bool is_in_range_ = true;
};

void ReadRecord(RecordReader& in, Ledger& ledger) {
  switch (in.Next<RecordKind>()) {
    case RecordKind::kTerms:
      return in(ledger.terms.emplace());
    case RecordKind::kPhase:
      return in(ledger.phase.emplace());
    case RecordKind::kEpoch:
      return in(ledger.epoch.emplace());
    case RecordKind::kRole:
      return in(ledger.role.emplace());
    case RecordKind::kDraining:
      ledger.draining = true;
      return;
    case RecordKind::kHolder:
      return in(ledger.holders[in.Next<uint16_t>()]);
    case RecordKind::kPlayer: {
      const auto slot = in.Next<uint16_t>();
      ledger.players[slot].ticket.slot = slot;
      return in(ledger.players[slot]);
    }
    case RecordKind::kRostered:
      ledger.roster.insert(in.Next<uint64_t>());
      return;
    case RecordKind::kBanned:
      ledger.banned.insert(in.Next<uint64_t>());
      return;
  }
}

}  // namespace

void Ledger::Merge(const Ledger& later) {
  if (later.terms) terms = later.terms;
  if (later.phase) phase = later.phase;
  if (later.epoch) epoch = later.epoch;
  if (later.role) role = later.role;
  draining |= later.draining;
  for (const auto& [slot, holder] : later.holders) holders[slot] = holder;
  for (const auto& [slot, player] : later.players) players[slot] = player;
  roster.insert(later.roster.begin(), later.roster.end());
  banned.insert(later.banned.begin(), later.banned.end());
}

std::vector<uint8_t> Ledger::Encode() const {
  std::vector<uint8_t> bytes;
  RecordWriter out(bytes);
  if (terms) out(RecordKind::kTerms, *terms);
  if (phase) out(RecordKind::kPhase, *phase);
  if (epoch) out(RecordKind::kEpoch, *epoch);
  if (role) out(RecordKind::kRole, *role);
  if (draining) out(RecordKind::kDraining);
  for (const auto& [slot, holder] : holders) out(RecordKind::kHolder, slot, holder);
  for (const auto& [slot, player] : players) out(RecordKind::kPlayer, slot, player);
  for (const uint64_t player : roster) out(RecordKind::kRostered, player);
  for (const uint64_t player : banned) out(RecordKind::kBanned, player);
  return bytes;
}

std::optional<Ledger> Ledger::Decode(std::span<const uint8_t> bytes) {
  Ledger ledger;
  RecordReader in(bytes);
  while (in.ok() && !in.at_end()) ReadRecord(in, ledger);
  return in.ok() ? std::optional(std::move(ledger)) : std::nullopt;
}

absl::StatusOr<Ledger> LedgerOf(const Replay& replay) {
  Ledger ledger;
  for (const std::vector<uint8_t>& bytes : replay.ledger) {
    const std::optional<Ledger> entry = Ledger::Decode(bytes);
    if (!entry) return CheckFailed(replay.file.path() + ": its ledger is malformed");
    ledger.Merge(*entry);
  }
  return ledger;
}

}  // namespace phalanx
