#include "client-sim/naive_codecs.h"

#include <utility>

#include "compress/zstd.h"
#include "net/wire.h"
#include "sim/agents/agents.h"
#include "stream/visible_agents.h"

namespace phalanx {
namespace {

constexpr int kZstdLevel = 3;

// Positions are in 32nds of a metre, the coarsest step that keeps the fine bound.
std::vector<uint8_t> Record(const AgentSample& agent) {
  std::vector<uint8_t> bytes;
  WireWriter out(bytes);
  for (const Fixed axis : {agent.position.x, agent.position.y, agent.altitude}) {
    out.Put(static_cast<uint16_t>(NearestSteps(axis.raw, Fixed::kOne / 32)));
  }
  const auto& [dissolve, ice, fire, poison] = agent.render.levels;
  for (const int byte : {agent.yaw.raw >> (16 - Track::kYawBits), int{agent.health},
                         int{agent.glow}, dissolve | ice << 2 | fire << 4 | poison << 6,
                         int{agent.montage.slot}, int{agent.root_motion.def.index},
                         int{agent.root_motion.heading}, int{agent.root_motion.reach}}) {
    out.Put(static_cast<uint8_t>(byte));
  }
  out.Put(static_cast<uint8_t>(agent.montage.start.count));
  out.Put(static_cast<uint8_t>(agent.root_motion.begun.count));
  return bytes;
}

}  // namespace

void NaiveCodecs::AddUpdate(const World& world) {
  // Each byte of the record has a plane of its own, which suits zstd best.
  const size_t rows = world.Get<Agents>().rows();
  std::vector<uint8_t> planes(rows * Record({}).size());
  for (const AgentSample& agent : CollectVisible(world.state(), std::nullopt)) {
    const std::vector<uint8_t> record = Record(agent);
    for (size_t i = 0; i < record.size(); ++i) planes[i * rows + agent.id.index()] = record[i];
    if (last_.empty()) continue;
    raw_bytes_ += static_cast<double>(record.size());
    living_ += agent.health > 0 ? 1 : 0;
  }
  std::vector<uint8_t> changes = std::exchange(last_, planes);
  if (changes.empty()) return;
  for (size_t i = 0; i < planes.size(); ++i) changes[i] ^= planes[i];
  compressed_bytes_ += static_cast<double>(Compress(changes, kZstdLevel).size());
}

}  // namespace phalanx
