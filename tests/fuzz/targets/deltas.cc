// A record is a stream's packet, or its answer, or one of the other bit-packed messages.

#include "client/interpolator.h"
#include "stream/chain_sender.h"
#include "stream/input_codec.h"
#include "stream/shot_collector.h"
#include "stream/shots.h"
#include "stream/squad_members.h"
#include "stream/stream_sender.h"
#include "stream/visible_agents.h"
#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/golden/maker/players.h"

namespace phalanx::fuzz {
namespace {

enum DeltaKind : uint8_t { kRegions, kAck, kShots, kInput, kChains, kMembers, kDeltaKinds };

std::shared_ptr<const TrackPredictor> ClashPlaybook() {
  return std::make_shared<TrackPredictor>(GoldenBattle(kClash).pack, Standard(), 3);
}

}  // namespace

bool FeedDeltas(View input) {
  StreamReceiver receiver(ClashPlaybook());
  StreamReceiver chained(ClashPlaybook(), 2);
  Interpolator interpolator;
  SquadMembers members;
  std::vector<Shot> shots;
  bool accepted = true;
  for (const auto& [kind, body] : SplitRecords(input, 32)) {
    switch (kind % kDeltaKinds) {
      case kRegions:
        accepted &= receiver.Read(body);
        for (const SeenAgent& agent : interpolator.At(receiver, receiver.now().tick + -2, 0.5_fx))
          interpolator.StackOf(receiver.predictor(), agent.alias);
        if (const std::optional<StreamAck> ack = receiver.TakeAck())
          Require(StreamAck::Decode(ack->Encode()).has_value(), "a client's own ack is refused");
        break;
      case kChains:
        accepted &= chained.Read(body);
        break;
      case kMembers:
        accepted &= members.Read(body);
        break;
      case kAck:
        accepted &= StreamAck::Decode(body).has_value();
        break;
      case kShots:
        accepted &= DecodeShots(body, shots);
        break;
      default:
        accepted &= DecodeInput(body).has_value();
    }
  }
  receiver.Agents();
  chained.Agents();
  return accepted;
}

std::vector<Bytes> DeltaSeeds() {
  const std::shared_ptr<const TrackPredictor> predictor = ClashPlaybook();
  std::vector<Bytes> seeds;
  for (size_t moment = 0; moment < 4; ++moment) {
    const std::unique_ptr<World> world = GoldenBattle(kClash).At(2 * moment);
    TeamView view(*predictor);
    StreamSender sender;
    std::deque<TrackPredictor> predictors;
    predictors.emplace_back(world->shared_pack(), Standard(), 3);
    DeltaChains chains(view);
    ChainSender chain_sender;
    ChainSender::Scratch scratch;
    std::vector<Record> records;
    for (int update = 0; update < 4; ++update) {
      for (int tick = 0; tick < 3; ++tick) world->Advance(DrawCommands(*world));
      view.Update(world->tick(), CollectVisible(world->state(), {}));
      for (StreamPacket& packet : sender.Write(view, {{25_fx, 20_fx}, 4_fx}, 400))
        records.push_back({kRegions, std::move(packet)});
      chains.Update(predictors);
      const ShotList flying(world->tick(), {{world->tick(), 9, {1_fx, 2_fx}, {20_fx, 3_fx}}});
      const std::vector<uint32_t> chosen = {0};
      for (const ChainPacket& packet : chain_sender.Write(
               chains, *predictor, {{{25_fx, 20_fx}, 4_fx}, 400, &flying, chosen}, scratch))
        records.push_back({kChains, packet.bytes});
    }
    if (Bytes members = SquadMemberLog().Write(WorldCapture(world->state()), view, 0);
        !members.empty())
      records.push_back({kMembers, std::move(members)});
    const std::vector<Shot> shots = ShotCollector().Collect(WorldCapture(world->state()), {}, 30);
    std::span<const Shot> rest = shots;
    if (!rest.empty()) records.push_back({kShots, EncodeShots(world->tick(), rest, 100)});
    records.push_back({kAck, StreamAck{4, false, {{true}, {true, false}, {}, {}}}.Encode()});
    records.push_back(
        {kInput, EncodeInput({1, {{world->tick(), {.direction = {1_fx, 0_fx}, .buttons = 1}}}})});
    seeds.push_back(JoinRecords(records));
  }
  return seeds;
}

}  // namespace phalanx::fuzz
