#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/host.h"
#include "net/udp.h"
#include "phalanx/client.h"
#include "sim/core/registry.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {

// What ClientRegistry gives in this program, and a Table's host runs. A test may put another in its
// place.
extern std::function<Registry()> make_client_registry;

// A host on loopback, and one client of it that is reached only through the C interface.
class Table {
 public:
  // A mode, and what to change in the options. The client is made, and has not been polled.
  // A scenario, if given, replaces the usual one and may use the painted grid "table.map", and
  // `files`, which are texts by their names.
  explicit Table(ClientMode mode, const std::function<void(phalanx_options&)>& adjust = {},
                 const std::string& scenario = "",
                 const std::map<std::string, std::string>& files = {});
  ~Table();

  // False if `done` is still false after a minute. It is asked after each poll.
  [[nodiscard]] bool RunUntil(const std::function<bool()>& done);
  [[nodiscard]] bool RunUntil(uint32_t state);
  phalanx_standing Standing() const;
  phalanx_frame Draw(const phalanx_lens* lens = nullptr) const;
  std::vector<phalanx_instance> Instances() const;

  template <class Item>
  std::vector<Item> Get(const auto& function, auto... arguments) const {
    std::vector<Item> items(4096);
    phalanx_list list{items.data(), sizeof(Item), 4096};
    EXPECT_EQ(function(client, arguments..., &list), PHALANX_OK) << phalanx_last_error();
    items.resize(list.count);
    return items;
  }

  phalanx_client* client = nullptr;
  std::function<int32_t(uint8_t*)> on_token;
  std::vector<std::string> heard;  // Each event's name and text, since the start.

 private:
  ScratchFolder folder_;
  Registry registry_;
  std::optional<World> world_;
  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  std::optional<Host> host_;
};

template <class T>
T Sized() {
  return {.size = sizeof(T)};
}

}  // namespace phalanx
