// What one end says to the other behind decryption. A record is a message, and the first one's kind
// is a BareClient's choice.

#include "stream/messages.h"

#include <array>

#include "assets/art.h"
#include "client/client.h"
#include "client/presenter.h"
#include "scene/hero_status.h"
#include "scene/scene_builder.h"
#include "sim/core/standard_commands.h"
#include "stream/input_codec.h"
#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/lines.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/golden/maker/players.h"

namespace phalanx::fuzz {
namespace {

const std::vector<std::string> kEvents = {"death", "notify"};

Bytes ProgressAt(Tick tick) {
  return WriteMessage(wire::CreateProgress, tick.count, 30 << 16, 20 << 16, 12 << 16);
}

// The first battle is played in protocol 1, and the others in the latest.
ProtocolRange ProtocolsFor(uint8_t choice) {
  return choice % kHostChoices < 2 ? ProtocolRange{1, 1} : ProtocolRange{};
}

Bytes Ping() { return WriteMessage(wire::CreateSayDirect, "here", true, true, 5 << 16, 6 << 16); }

// Gives the hashes of the packs that the host lists.
std::vector<uint64_t> Greet(BareClient& client, ProtocolRange protocols = {}) {
  client.Say(WriteHello(Standard(), kEvents, protocols));
  while (client.heard.empty()) client.PassTick();
  return HashesOf(*ReadServerMessage(client.heard[0])->body_as_Welcome()->simulation());
}

// The packs of every choice, so that an input need not carry them.
std::shared_ptr<PackStore> DownloadPacks() {
  auto store = std::make_shared<PackStore>();
  for (uint8_t choice = 0; choice < kHostChoices; ++choice) {
    BareClient client(choice);
    const std::vector<uint64_t> hashes = Greet(client, ProtocolsFor(choice));
    client.Say(WriteMessage(wire::CreateWantDirect, &hashes));
    for (int tick = 0; tick < 60; ++tick) client.PassTick();
    for (const Bytes& message : client.heard) {
      if (const wire::PackData* pack = ReadServerMessage(message)->body_as_PackData())
        store->Keep({pack->bytes()->begin(), pack->bytes()->end()});
    }
  }
  return store;
}

}  // namespace

bool FeedHost(View input) {
  BareClient client(input.empty() ? 0 : input[0]);
  for (Record& record : SplitRecords(input, 12)) {
    client.Say(std::move(record.body));
    client.PassTick();
  }
  const Failure failure = client.world->Restore(client.world->Save());
  Require(!failure, failure.value_or(""));
  return !client.was_sent_away;
}

std::vector<Bytes> HostSeeds() {
  std::vector<Bytes> seeds;
  for (uint8_t choice = 0; choice < kHostChoices; ++choice) {
    BareClient client(choice);
    const std::vector<uint64_t> wanted = {Greet(client, ProtocolsFor(choice))[0]};
    const Tick tick = client.world->tick();
    std::vector<Record> records = {{choice, WriteHello(Standard(), kEvents, ProtocolsFor(choice))}};
    const auto say = [&](Bytes message) { records.push_back({0, std::move(message)}); };
    say(WriteMessage(wire::CreateWantDirect, &wanted));
    say(ProgressAt(tick));

    std::vector<Command> commands;
    for (int i = 0; i < 200 && commands.size() < 8; ++i, client.PassTick()) {
      for (const Command& command : DrawCommands(*client.world)) {
        if (commands.empty() || command.code != commands.back().code) commands.push_back(command);
      }
    }
    // Rules 1 refuses this command, but it is decoded with all seven of its arguments.
    commands.push_back(FormCommand(0, {}, {1_fx, 2_fx}, {3_fx, 4_fx}));
    Bytes bits;
    EncodeCommands(commands, bits);
    say(WriteMessage(wire::CreateOrdersDirect, &bits, 1, 1));
    bits = EncodeInput({1, {{tick + 4, {.direction = {1_fx, 0_fx}, .buttons = 1}}}});
    say(WriteMessage(wire::CreateInputDirect, &bits));
    if (ProtocolsFor(choice).Has(2)) {
      say(WriteMessage(wire::CreateReady, true));
      say(Ping());
    } else {
      bits = StreamAck{2, false, {{true}, {true}, {}, {}}}.Encode();
      say(WriteMessage(wire::CreateRegionsAckDirect, &bits));
    }
    if (static_cast<ClientMode>(choice % 2) == ClientMode::kLockstep)
      say(WriteMessage(wire::CreateDesync, tick.count, 0));
    say(ProgressAt(tick));
    seeds.push_back(JoinRecords(records));
  }
  return seeds;
}

bool FeedClient(View input) {
  static const std::shared_ptr<PackStore> packs = DownloadPacks();
  BareServer server;
  Client client(Standard(),
                {.token = [&] { return WriteConnectToken(server.Issue()); },
                 .send = server.network.AttachClient(kClientAddress, {},
                                                     [&](const Address& from, View bytes) {
                                                       client.Receive(from, bytes, server.now());
                                                     }),
                 .events = kEvents,
                 .packs = std::make_shared<PackStore>(*packs)},
                server.now());
  const auto pass = [&] {
    server.Pass(std::chrono::milliseconds(30));
    client.Update(server.now());
  };
  while (server.netcode.client_count() == 0) pass();
  pass();

  SceneBuilder scenes(Standard());
  Presenter presenter;
  for (Record& record : SplitRecords(input, 40)) {
    server.channels.SendReliable(ShareBytes(std::move(record.body)));
    client.Steer({.direction = {1_fx, 0_fx}, .buttons = record.kind});
    pass();
    if (client.pack() == nullptr) continue;
    scenes.Build(client, server.now(), {});
    ReadHero(client);
    client.Squads();
    client.Banners();
    client.economy();
    const Presentation& shown =
        presenter.Update(*client.pack(), client.script_display(), client.DrawnTime());
    for (const DisplayLine& line : shown.lines) FormatLine(client.art(), "en", line);
  }
  return client.state() == ClientState::kPlaying;
}

std::vector<Bytes> ClientSeeds() {
  std::vector<Bytes> seeds;
  for (uint8_t choice = 0; choice < 2 * kHostChoices; ++choice) {
    BareClient client(choice);
    Greet(client, ProtocolsFor(choice));
    client.Say(ProgressAt(client.world->tick()));
    if (ProtocolsFor(choice).Has(2)) client.Say(Ping());
    for (int tick = 0; tick < 7; ++tick) client.PassTick();
    std::vector<Record> records;
    records.reserve(client.heard.size());
    for (Bytes& message : client.heard) records.push_back({0, std::move(message)});
    seeds.push_back(JoinRecords(records));
  }
  return seeds;
}

}  // namespace phalanx::fuzz
