#include "server/agones.h"

#include <fmt/core.h>
#include <httplib.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "io/spelling.h"
#include "program/json.h"
#include "program/log.h"

namespace phalanx {
namespace {

constexpr std::chrono::milliseconds kSidecarPeriod{500};
constexpr int kShutdownTries = 5;
constexpr const char* kPlayerList = "/v1beta1/lists/players";

std::string StringAt(const Json* object, const char* key) {
  const Json* value = object != nullptr ? FindMember(*object, key) : nullptr;
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

std::span<const Json> ListAt(const Json* object, const char* key) {
  const Json* value = object != nullptr ? FindMember(*object, key) : nullptr;
  if (value == nullptr || !value->is_array()) return {};
  return value->get_ref<const Json::array_t&>();
}

// The port that is called "game", or else the first.
std::string GameAddressOf(const Json* status) {
  const std::string host = StringAt(status, "address");
  const Json* port = nullptr;
  for (const Json& entry : ListAt(status, "ports")) {
    if (port == nullptr || StringAt(&entry, "name") == "game") port = FindMember(entry, "port");
  }
  if (host.empty() || port == nullptr || !port->is_number_integer()) return "";
  const bool is_v6 = host.find(':') != std::string::npos;
  return fmt::format("{}:{}", is_v6 ? "[" + host + "]" : host, port->get<int64_t>());
}

}  // namespace

class Agones::Sidecar {
 public:
  explicit Sidecar(uint16_t port) : client_("127.0.0.1", port) {
    client_.set_connection_timeout(1);
    client_.set_read_timeout(2);
  }

  bool Post(const std::string& path, const Json& body = Json::object()) {
    return Note(client_.Post(path, DumpJson(body), "application/json"));
  }
  std::optional<Json> Get(const std::string& path) {
    const httplib::Result response = client_.Get(path);
    if (!Note(response)) return std::nullopt;
    absl::StatusOr<Json> json = ParseJson(response->body);
    if (!json.ok()) return std::nullopt;
    return *std::move(json);
  }

  // Whether the last call got any HTTP response, even an error.
  bool answered() const { return answered_; }

 private:
  bool Note(const httplib::Result& response) {
    if (std::exchange(answered_, bool{response}) && !response)
      Log(LogLevel::kWarning, "the Agones sidecar does not answer; trying again");
    return response && response->status == 200;
  }

  httplib::Client client_;
  bool answered_ = true;
};

absl::StatusOr<std::optional<uint16_t>> Agones::PortFromEnvironment() {
  const char* variable = std::getenv("AGONES_SDK_HTTP_PORT");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) return std::nullopt;
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
  if (error != std::errc() || end != text.end() || port == 0)
    return BadInput("AGONES_SDK_HTTP_PORT is " + Quote(text) + ", which is not a port");
  return port;
}

Agones::Agones(uint16_t port, std::function<bool()> is_healthy)
    : port_(port), is_healthy_(std::move(is_healthy)), thread_(&Agones::Run, this) {}

Agones::~Agones() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

std::string Agones::public_address() {
  const std::scoped_lock lock(mutex_);
  return public_address_;
}

bool Agones::is_allocated() {
  const std::scoped_lock lock(mutex_);
  return allocated_after_ == report_.matches;
}

void Agones::Tell(Report report) {
  const std::scoped_lock lock(mutex_);
  report_ = std::move(report);
}

void Agones::Run() {
  Sidecar sidecar(port_);
  for (bool stops = false; !stops;) {
    Step(sidecar);
    std::unique_lock lock(mutex_);
    stops = wake_.wait_for(lock, kSidecarPeriod, [this] { return stopping_; });
  }
  for (int tries = 1; !sidecar.Post("/shutdown") && tries < kShutdownTries; ++tries)
    std::this_thread::sleep_for(kSidecarPeriod);
}

void Agones::Step(Sidecar& sidecar) {
  if (is_healthy_()) sidecar.Post("/health");
  const std::optional<Json> server = sidecar.Get("/gameserver");
  if (!server) return;
  const std::string state = StringAt(FindMember(*server, "status"), "state");
  std::unique_lock lock(mutex_);
  public_address_ = GameAddressOf(FindMember(*server, "status"));
  const Report report = report_;
  // The sidecar reports a change late, so an allocation counts only once the last has been seen
  // gone.
  seen_ready_ = ready_after_ == report.matches && (seen_ready_ || state != "Allocated");
  if (state == "Allocated" && (seen_ready_ || ready_after_ == 0)) allocated_after_ = ready_after_;
  lock.unlock();

  if (report.ready && !report.playing && ready_after_ != report.matches && sidecar.Post("/ready")) {
    ready_after_ = report.matches;
    Log(LogLevel::kInfo, "Agones has been told that the server is ready");
  }
  // A match that was started without an allocation must not be scaled away.
  if (report.playing && state != "Allocated") sidecar.Post("/allocate");
  if (has_list_) UpdatePlayers(sidecar, report.players);
}

void Agones::UpdatePlayers(Sidecar& sidecar, const std::set<std::string>& players) {
  const std::optional<Json> list = sidecar.Get(kPlayerList);
  if (!list) {
    has_list_ = !sidecar.answered();
    if (!has_list_) Log(LogLevel::kWarning, "the GameServer has no list 'players' to keep up");
    return;
  }
  std::set<std::string> listed;
  for (const Json& value : ListAt(&*list, "values")) {
    const std::string* player = value.get_ptr<const std::string*>();
    if (player == nullptr) continue;
    if (players.contains(*player)) {
      listed.insert(*player);
    } else {
      sidecar.Post(fmt::format("{}:removeValue", kPlayerList), Json{{"value", *player}});
    }
  }
  // Its 64-bit numbers are strings.
  const std::string digits = StringAt(&*list, "capacity");
  size_t capacity = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), capacity);
  for (const std::string& player : players) {
    if (listed.size() < capacity && listed.insert(player).second)
      sidecar.Post(fmt::format("{}:addValue", kPlayerList), Json{{"value", player}});
  }
}

}  // namespace phalanx
