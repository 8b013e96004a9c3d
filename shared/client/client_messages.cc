// The part of Client that acts on what the server says. None of it is trusted.

#include <algorithm>
#include <iterator>
#include <utility>

#include "client/client.h"
#include "compress/zstd.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

constexpr const char* kMalformed = "the server sent a malformed message";

template <class Index = uint8_t>
std::optional<Index> IndexOrNone(int16_t value) {
  return value < 0 ? std::nullopt : std::optional(static_cast<Index>(value));
}

flatbuffers::Offset<wire::Findings> CreateFindings(flatbuffers::FlatBufferBuilder& builder,
                                                   const std::vector<Difference>* differences) {
  std::vector<flatbuffers::Offset<wire::Difference>> list;
  for (const auto& [field, row, agent, left, right] : *differences) {
    list.push_back(wire::CreateDifferenceDirect(builder, field.c_str(), row,
                                                agent ? static_cast<int32_t>(*agent) : -1,
                                                left.c_str(), right.c_str()));
  }
  return wire::CreateFindingsDirect(builder, &list);
}

}  // namespace

Failure Client::Handle(const std::vector<uint8_t>& bytes, NetTime now) {
  const wire::ServerMessage* message = ReadServerMessage(bytes);
  if (message == nullptr) return kMalformed;
  if (const auto* regions = message->body_as_Regions())
    return OnRegions(BytesOf(regions->bits()), now);
  if (const auto* pack = message->body_as_PackData()) {
    ++counts_.packs_downloaded;
    return packs_.Receive(pack->hash(), BytesOf(pack->bytes()));
  }
  if (const auto* snapshot = message->body_as_Snapshot()) {
    if (has_pack()) return OnSnapshot(BytesOf(snapshot->compressed()), snapshot->hash());
    connection_->early_snapshot = bytes;
    return std::nullopt;
  }
  if (const auto* hero = message->body_as_Hero()) {
    if (!has_pack() || !prediction_) return std::nullopt;
    hero_alias_ = hero->alias();
    respawn_due_ = hero->respawn() != 0 ? Tick{hero->respawn()} : Tick::Never();
    return Reconcile({hero->tick()}, BytesOf(hero->state()));
  }
  if (const auto* farewell = message->body_as_Farewell()) return farewell->reason()->str();

  if (const auto* frame = message->body_as_Frame()) {
    std::optional<LockstepFrame> read = ReadLockstepFrame(*frame);
    if (!read) return kMalformed;
    replica_.AddFrame(*std::move(read));
    if (has_pack()) connection_->clock->OnTick({frame->tick()}, now);
  } else if (const auto* shots = message->body_as_Shots()) {
    if (!DecodeShots(BytesOf(shots->bits()), shots_)) return kMalformed;
  } else if (const auto* columns = message->body_as_Columns()) {
    if (!columns_.Read(*columns)) return kMalformed;
  } else if (const auto* events = message->body_as_Events()) {
    std::vector<ReceivedEvent> heard;
    if (!ReadEvents(*events, subscription_, heard)) return kMalformed;
    DeliverEvents(heard);
  } else if (const auto* evidence = message->body_as_Evidence()) {
    OnEvidence(*evidence);
  } else if (const auto* welcome = message->body_as_Welcome()) {
    return OnWelcome(*welcome);
  } else if (const auto* report = message->body_as_SquadReport()) {
    std::optional<ReceivedSquads> squads = ReadSquadReport(*report, squads_.own);
    if (!squads) return kMalformed;
    squads_ = std::move(*squads);
  } else if (const auto* members = message->body_as_Members()) {
    if (!members_.Read(BytesOf(members->bits()))) return kMalformed;
  } else if (const auto* changes = message->body_as_StructureChanges()) {
    if (!has_pack() || !structures_.Read(*changes, *pack_)) return kMalformed;
    if (prediction_) prediction_->SetFootprints(FootprintsOf(*pack_, structures_.known()));
  } else if (const auto* own = message->body_as_SlotEconomy()) {
    std::optional<SlotEconomy> read = has_pack() ? ReadSlotEconomy(*own, *pack_) : std::nullopt;
    if (!read) return kMalformed;
    economy_ = std::move(*read);
  } else if (const auto* stage = message->body_as_Stage()) {
    script_display_ = ReadScriptDisplay(*stage);
  } else if (const auto* hidden = message->body_as_HiddenAgents()) {
    if (!has_pack() || hidden->timeline() >= pack_->timelines.all.size()) return kMalformed;
    hidden_aliases_.Read(*hidden);
  } else {
    return HandleMatchNews(*message);
  }
  return std::nullopt;
}

// What is about the match and its players, and not the battle.
Failure Client::HandleMatchNews(const wire::ServerMessage& message) {
  if (const auto* refused = message.body_as_Refused()) {
    ++counts_.refused;
    options_.on_refusal(refused->code(), static_cast<Refusal>(refused->reason()));
    if (refused->order() != 0) options_.on_refused_order(refused->order());
  } else if (const auto* notice = message.body_as_Notice()) {
    options_.on_notice(notice->text()->str());
  } else if (const auto* committed = message.body_as_Committed()) {
    orders_.OnCommitted(committed->session(), committed->next_number());
  } else if (message.body_as_StandbyState() != nullptr) {
    has_standby_ = true;
  } else if (const auto* result = message.body_as_Result()) {
    result_ = ReadResult(*result);
  } else if (const auto* roster = message.body_as_Roster()) {
    const bool was_held = is_held();
    if (!roster_.Read(*roster)) return kMalformed;
    // The arrivals from before a pause would put the server's clock ahead by its length.
    if (was_held && !is_held() && has_pack())
      connection_->clock.emplace(pack_->rate(), role_.ticks_per_update);
  } else if (const auto* said = message.body_as_Said()) {
    const std::optional<ChatLine> line = ReadSaid(*said);
    if (!line) return kMalformed;
    options_.on_chat(*line);
  }
  return std::nullopt;
}

void Client::DeliverEvents(const std::vector<ReceivedEvent>& events) const {
  for (const ReceivedEvent& event : events) options_.on_event(event);
}

Failure Client::OnWelcome(const wire::Welcome& welcome) {
  if (!options_.protocols.Has(welcome.protocol())) {
    return "the server chose protocol " + std::to_string(welcome.protocol()) +
           ", and the client speaks " + options_.protocols.InWords();
  }
  role_ = {welcome.lockstep(), IndexOrNone<uint16_t>(welcome.slot()), IndexOrNone(welcome.team()),
           welcome.ticks_per_update(), welcome.protocol()};
  connection_->welcomed = true;
  if (role_.protocol >= 2) connection_->netcode.set_keep_alive_interval(kSlowKeepAliveInterval);
  connection_->clock.reset();
  welcomed_ = true;
  script_display_ = {};
  hidden_aliases_ = {};
  roster_ = {};
  if (ready_ && role_.protocol >= 2) SendReliable(WriteMessage(wire::CreateReady, true));
  error_.clear();
  packs_.Start(HashesOf(*welcome.simulation()), HashesOf(*welcome.art()));
  if (packs_.pack()) OnLoaded();
  return std::nullopt;
}

// Resets everything that follows the server's tick number, which goes back if the server resumes
// after a power cut.
void Client::OnLoaded() {
  pack_ = packs_.pack();
  connection_->clock.emplace(pack_->rate(), role_.ticks_per_update);
  stream_ = StreamReceiver(
      std::make_shared<TrackPredictor>(pack_, registry_, role_.ticks_per_update), role_.protocol);
  interpolator_ = {};
  columns_ = {};
  members_ = {};
  structures_ = {};
  economy_ = {};
  predicted_ground_ = 0;
  shots_.clear();
  input_tick_ = {};
  controls_.buttons = 0;
  const PredictionCounts counts = prediction_ ? prediction_->counts() : PredictionCounts{};
  const bool has_hero =
      role_.slot && *role_.slot < pack_->slots.rows() && pack_->slots[*role_.slot].hero;
  prediction_ = has_hero ? std::make_unique<Prediction>(pack_, registry_, counts) : nullptr;
}

Failure Client::FetchPacks(NetTime now) {
  if (!connection_->welcomed) return std::nullopt;
  std::vector<uint64_t> wanted;
  const bool with_art = options_.wants_art && state_ == ClientState::kPlaying;
  if (Failure failure = packs_.Update(registry_, with_art, wanted)) return failure;
  if (!wanted.empty()) SendReliable(WriteMessage(wire::CreateWantDirect, &wanted));
  if (has_pack() || !packs_.pack()) return std::nullopt;
  OnLoaded();
  const std::vector<uint8_t> snapshot = std::exchange(connection_->early_snapshot, {});
  return snapshot.empty() ? std::nullopt : Handle(snapshot, now);
}

Failure Client::OnSnapshot(std::span<const uint8_t> compressed, uint64_t hash) {
  if (!has_pack() || !role_.lockstep) return kMalformed;
  const std::optional<std::vector<uint8_t>> bytes = Decompress(compressed, kMaxTransferBytes);
  if (!bytes) return "the server sent a damaged snapshot";
  return replica_.Restore(pack_, registry_, options_.machine, *bytes, hash);
}

Failure Client::OnRegions(std::span<const uint8_t> bits, NetTime now) {
  if (!has_pack()) return std::nullopt;
  if (!stream_.Read(bits)) return kMalformed;
  std::ranges::copy(stream_.TakeShots(), std::back_inserter(shots_));
  const Tick long_gone =
      stream_.now().tick + -std::min<int64_t>(stream_.now().tick.count, pack_->rate().per_second);
  std::erase_if(shots_, [&](const Shot& shot) { return shot.start + shot.ticks < long_gone; });
  connection_->clock->OnTick(stream_.now().tick, now);
  return std::nullopt;
}

void Client::OnEvidence(const wire::Evidence& evidence) {
  const std::vector<uint8_t> snapshot =
      Decompress(BytesOf(evidence.compressed()), kMaxTransferBytes)
          .value_or(std::vector<uint8_t>{});
  const Tick tick{evidence.tick()};
  const std::vector<Difference> differences =
      replica_.DiffWithServer(tick, snapshot, options_.machine);
  SendReliable(WriteMessage(CreateFindings, &differences));
  options_.on_desync(tick, differences);
}

}  // namespace phalanx
