#include "c_api/handle.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "net/token.h"
#include "phalanx/programs.h"
#include "sim/core/extensions.h"
#include "stream/messages.h"

namespace phalanx::c_api {
namespace {

static_assert(PHALANX_TOKEN_BYTES == kConnectTokenBytes);
static_assert(PHALANX_NONE == AgentId::kNone);

constexpr uint32_t kUsualMostTicks = 8;

Registry NamedRegistry() {
  Registry registry = ClientRegistry();
  if (const Failure failure = CheckNamed(registry)) throw std::logic_error(*failure);
  return registry;
}

std::vector<std::string> EventNames(const char* names, const Registry& registry) {
  std::vector<std::string> list;
  for (const std::string_view name : SplitNames(names != nullptr ? names : "")) {
    if (name.empty()) continue;
    if (registry.FindEvent(name) == nullptr)
      throw UsageError{PHALANX_ERROR_ARGUMENT, "there is no event '" + std::string(name) + "'"};
    list.emplace_back(name);
  }
  Require(list.size() <= kMostEventTypes, PHALANX_ERROR_ARGUMENT, "the limit is 64 events");
  return list;
}

double ValueOf(const Field& field, int64_t raw) {
  switch (field.type) {
    case FieldType::kFixed:
      return static_cast<double>(raw) / Fixed::kOne;
    case FieldType::kAngle:
      return static_cast<double>(raw) * 360 / Angle::kTurn;
    case FieldType::kRef:
      return raw == Ref<Unit>::kNone ? PHALANX_NONE : static_cast<double>(raw);
    case FieldType::kU64:
      return static_cast<double>(static_cast<uint64_t>(raw));
    default:
      return static_cast<double>(raw);
  }
}

}  // namespace

// An exception must not unwind through the engine's stack frames, so it is caught and thrown again
// after the engine's callback returns.
void EngineThreads::Run(uint32_t pieces, Job job) const {
  struct Batch {
    Job job;
    std::mutex mutex;
    std::exception_ptr thrown;
  } batch{job};
  const auto run = [](void* context, uint32_t piece) {
    auto& own = *static_cast<Batch*>(context);
    try {
      own.job(piece);
    } catch (...) {
      const std::lock_guard lock(own.mutex);
      own.thrown = std::current_exception();
    }
  };
  options_.parallel_for(options_.user, pieces, run, &batch);
  if (batch.thrown) std::rethrow_exception(batch.thrown);
}

Handle::Handle(const phalanx_options& given)
    : options(given),
      language(given.language != nullptr ? given.language : "en"),
      registry(NamedRegistry()),
      client(registry, MakeClientOptions(), SteadyUnixTime()) {
  if ((options.flags & PHALANX_KEEP_BODIES) != 0) builder.KeepCorpses(CorpseField::kUsualBudget);
  if ((options.flags & PHALANX_LOADS_ASSETS) != 0)
    presenter = Presenter([this](const TimelineAsset& asset) { return HasAsset(asset); });
}

ClientOptions Handle::MakeClientOptions() {
  Require(options.token != nullptr, PHALANX_ERROR_NULL, "the options' `token` is null");
  Require((options.flags &
           ~(uint32_t{PHALANX_NO_ART} | PHALANX_KEEP_BODIES | PHALANX_LOADS_ASSETS)) == 0,
          PHALANX_ERROR_ARGUMENT, "the options have a flag that this library does not know");
  Require(options.patience >= 0 && options.patience <= 1e6F, PHALANX_ERROR_ARGUMENT,
          "patience must be from 0 to 1,000,000 seconds");
  ClientOptions wiring;
  wiring.token = [this] { return NextToken(); };
  wiring.send = [this](const Address& to, std::span<const uint8_t> bytes) {
    if (socket_) socket_->Send(to, bytes);
  };
  if (options.patience > 0) wiring.patience = NetTime(static_cast<int64_t>(options.patience * 1e6));
  if (options.parallel_for != nullptr) wiring.machine.threads = &workers;
  wiring.most_ticks_per_update =
      static_cast<int>(options.most_ticks == 0 ? kUsualMostTicks
                                               : std::min<uint32_t>(options.most_ticks, INT32_MAX));
  wiring.on_desync = [this](Tick tick, const std::vector<Difference>& differences) {
    Note(PHALANX_EVENT_DESYNC, "", differences.empty() ? "" : differences[0].field).tick =
        tick.count;
  };
  wiring.on_refusal = [this](uint16_t code, Refusal why) {
    const CommandType* type = registry.FindCommand(code);
    const std::vector<std::string_view> reasons = SplitNames(NamesOf(why));
    const auto index = static_cast<size_t>(why);
    Note(PHALANX_EVENT_REFUSAL, type != nullptr ? type->name : "",
         index < reasons.size() ? reasons[index] : "unknown");
  };
  wiring.on_notice = [this](const std::string& text) { Note(PHALANX_EVENT_NOTICE, "", text); };
  wiring.events = EventNames(options.events, registry);
  wiring.on_event = [this](const ReceivedEvent& event) { AddEvent(event); };
  if (options.cache_folder != nullptr)
    wiring.packs = std::make_shared<PackStore>(options.cache_folder);
  wiring.wants_art = (options.flags & PHALANX_NO_ART) == 0;
  return wiring;
}

// Each connection gets a new socket, as its token may name a server of another family.
std::optional<std::vector<uint8_t>> Handle::NextToken() {
  const auto give_up = [this](std::string cause) {
    own_error_ = std::move(cause);
    client.Close(SteadyUnixTime());
    return std::nullopt;
  };
  std::vector<uint8_t> token(kConnectTokenBytes);
  const int32_t answer = options.token(options.user, token.data());
  if (answer == 0) return std::nullopt;
  if (answer < 0) return give_up("the token callback gave up");
  const std::optional<ConnectToken> parsed = ReadConnectToken(token);
  if (!parsed) return give_up("the token callback gave a malformed connect token");
  const auto receive = [this](const Address& from, std::span<const uint8_t> bytes) {
    client.Receive(from, bytes, SteadyUnixTime());
  };
  std::error_code error;
  socket_ = UdpSocket::Open(loop_, LocalAddressFor(parsed->terms.servers), receive, error);
  if (!socket_) return give_up("cannot open a UDP socket: " + error.message());
  return token;
}

phalanx_event& Handle::Note(uint32_t kind, std::string_view name, std::string_view text) {
  return events_.emplace_back(phalanx_event{.name = KeepString(name),
                                            .text = KeepString(text),
                                            .kind = kind,
                                            .tick = client.tick().count,
                                            .agent = PHALANX_NONE});
}

void Handle::AddEvent(const ReceivedEvent& event) {
  std::vector<double>& values = values_.emplace_back();
  AppendValues(event.type->fields, event.record.data(), values);
  phalanx_event& note = Note(PHALANX_EVENT_BATTLE, event.type->name, "");
  note.values = values.data();
  note.value_count = static_cast<uint32_t>(values.size());
  note.tick = event.tick.count;
  note.agent = event.agent().raw;
  std::ranges::copy(ToFloats(event.at), note.position);
}

// The library downloads figures itself, so the engine is not asked for those.
bool Handle::HasAsset(const TimelineAsset& asset) const {
  if (asset.kind != TimelineAsset::Kind::kFigure)
    return loaded_assets.contains({asset.kind, std::string(asset.name)});
  return (options.flags & PHALANX_NO_ART) != 0 || client.art_packs_missing() == 0 ||
         client.art().FigureOf(asset.name) != nullptr;
}

void Handle::Poll() {
  events_.clear();
  texts_.clear();
  values_.clear();
  presentation = nullptr;
  loop_.Poll(NetTime::zero());
  client.Update(SteadyUnixTime());
  // A later pack may reuse a freed pack's address, so the cache must forget the pointer.
  if (pack_data_.pack != client.pack()) pack_data_.pack = nullptr;
  has_played_ |=
      client.state() == ClientState::kPlaying || client.state() == ClientState::kFinished;
}

const Pack& Handle::pack() const {
  // A reconnect may change the mode.
  Require(has_played_ && (!client.role().lockstep || client.world() != nullptr),
          PHALANX_ERROR_WRONG_ORDER,
          "the client has not loaded; poll it until its state is PHALANX_PLAYING");
  return *client.pack();
}

const Scene& Handle::scene() const {
  Require(presentation != nullptr, PHALANX_ERROR_WRONG_ORDER,
          "phalanx_draw has not been called since the last poll");
  return builder.scene();
}

uint16_t Handle::slot() const {
  pack();
  Require(!client.is_over(), PHALANX_ERROR_WRONG_ORDER, "the client's match is over");
  Require(client.role().slot.has_value(), PHALANX_ERROR_ABSENT, "the client has no slot");
  return *client.role().slot;
}

const Handle::PackData& Handle::pack_data() {
  const Pack& now = pack();
  if (pack_data_.pack == &now) return pack_data_;
  pack_data_ = {.pack = &now,
                .version = pack_data_.version + 1,
                .columns = std::make_unique<State>(Setup{now, registry, 1}, Machine{}),
                .tables = TablesOf(now)};
  const std::vector<std::string> added = AddedColumns(*pack_data_.columns);
  for (const uint32_t index : LoggedColumns(*pack_data_.columns)) {
    if (std::ranges::count(added, pack_data_.columns->columns()[index].name) != 0)
      pack_data_.shown.push_back(index);
  }
  pack_data_.heights.resize(now.heights.size());
  std::ranges::transform(now.heights, pack_data_.heights.begin(), ToFloat);
  return pack_data_;
}

void AppendValues(std::span<const Field> fields, const uint8_t* record,
                  std::vector<double>& values) {
  for (const Field& field : fields) {
    for (uint32_t i = 0; i < field.count; ++i)
      values.push_back(ValueOf(field, field.Read(record, i)));
  }
}

}  // namespace phalanx::c_api
