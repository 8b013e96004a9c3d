#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/sdk/table.h"

namespace phalanx {

// An event that has outlived its poll.
struct KeptEvent {
  uint32_t kind = 0;
  std::string name;
  std::string text;
  std::vector<double> values;
  std::array<float, 2> position{};
};

template <class Item>
std::vector<Item> ListOf(const auto& function, phalanx_client* client, auto... arguments) {
  std::vector<Item> items(1024);
  phalanx_list list{items.data(), sizeof(Item), 1024};
  EXPECT_EQ(function(client, arguments..., &list), PHALANX_OK) << phalanx_last_error();
  items.resize(list.count);
  return items;
}

template <class Struct>
Struct StructOf(const auto& function, auto* handle, auto... arguments) {
  auto out = Sized<Struct>();
  EXPECT_EQ(function(handle, arguments..., &out), PHALANX_OK) << phalanx_last_error();
  return out;
}

inline phalanx_standing StandingOf(phalanx_client* client) {
  return StructOf<phalanx_standing>(phalanx_get_standing, client);
}

// A small build with two slots a side, a host of it and its clients, all through the C interface.
// No real time passes. Red's archers are in range of one spearman, and blue's others are in the
// fog.
class LocalGame {
 public:
  LocalGame();
  ~LocalGame();

  // Replaces the host.
  void Host();
  phalanx_client* Join(const char* slot, uint32_t flags = 0, const char* name = nullptr);
  // Takes a client made elsewhere, to poll and destroy.
  phalanx_client* Adopt(phalanx_client* client) { return clients_.emplace_back(client); }
  // Steps the host and polls the clients. False if `done` is still false after a minute of ticks.
  [[nodiscard]] bool RunUntil(const std::function<bool()>& done);
  [[nodiscard]] bool RunUntilPlaying();
  void Run(int ticks);

  phalanx_host_standing standing() const {
    return StructOf<phalanx_host_standing>(phalanx_host_get_standing, host);
  }
  std::vector<KeptEvent> Heard(phalanx_client* client, uint32_t kind);

  ScratchFolder folder;
  const std::string build = folder.Path("build");
  phalanx_host_options options{
      .size = sizeof options, .build = build.c_str(), .seed = 7, .min_players = 1};
  phalanx_options client_options = Sized<phalanx_options>();
  phalanx_host* host = nullptr;
  double seconds = 0;  // That the host has been stepped through.

 private:
  std::vector<phalanx_client*> clients_;
  std::map<phalanx_client*, std::vector<KeptEvent>> events_;
};

}  // namespace phalanx
