#include "autoplay/auto_player.h"

#include <algorithm>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/match/player_commands.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

constexpr NetTime kThinkInterval = std::chrono::milliseconds(400);
constexpr uint32_t kThoughtsPerOrder = 5;
constexpr Fixed kStrikingDistance = 4_fx;

}  // namespace

void AutoPlayer::Play(Client& client, NetTime now) {
  if (client.state() != ClientState::kPlaying || now < next_thought_) return;
  client.SetReady(true);
  next_thought_ = now + kThinkInterval;
  const std::vector<SquadSummary> squads = client.Squads();
  if (squads.empty()) return;

  const auto hero = std::ranges::find_if(squads, &SquadSummary::is_hero);
  const bool steers = client.role().slot && hero != squads.end();
  client.Look({steers ? hero->centre : camera_.Aim(squads), view_radius_});
  // Before the first tick and after the last, there is nothing to command.
  if (!client.role().slot || client.tick() == Tick{} || client.result()) return;
  if (steers) SteerHero(client, *hero);
  const SquadSummary& squad = squads[Pick(squads.size())];
  if (!squad.is_hero && Pick(kThoughtsPerOrder) == 0) OrderSquad(client, squad);
}

std::optional<AutoPlayer::Enemy> AutoPlayer::NearestEnemy(const Client& client, Vec2 from) {
  std::optional<Enemy> nearest;
  const auto consider = [&](AgentId id, Vec2 position) {
    if (!nearest || LengthSquared(position - from) < LengthSquared(nearest->position - from))
      nearest = {id, position};
  };
  const uint8_t team = client.role().team.value_or(0);
  if (const World* world = client.world()) {
    const auto& agents = world->Get<Agents>();
    const auto& bodies = world->Get<Bodies>();
    for (uint32_t row = 0; row < agents.rows(); ++row) {
      if (agents.IsAlive(row) && agents.team[row] != team && TeamSees(world->state(), team, row)) {
        consider(agents.id[row], bodies.position[row]);
      }
    }
  } else {
    for (const SeenAgent& agent : client.stream().Agents()) {
      if (agent.health > 0_fx && agent.team != team) consider({agent.alias}, agent.position);
    }
  }
  return nearest;
}

// Every order ends in an attack on whoever is nearest, so that bots always finish a battle.
void AutoPlayer::OrderSquad(Client& client, const SquadSummary& squad) {
  const uint16_t slot = *client.role().slot;
  const std::optional<Enemy> enemy = NearestEnemy(client, squad.centre);
  if (squad.fighting || !enemy) {
    client.Order(AttackCommand(slot, {squad.index}));
    return;
  }

  if (Pick(2) == 0) {
    client.Order(
        FormationCommand(slot, {squad.index}, Pick(2) == 0 ? Formation::kLine : Formation::kWedge));
    client.Order(AttackCommand(slot, {squad.index}));
    return;
  }
  const Vec2 size = client.pack()->map[0].size();
  const Vec2 closer = squad.centre + ClampLength(enemy->position - squad.centre, 10_fx);
  client.Order(MoveCommand(slot, {squad.index},
                           {Clamp(closer.x, 0_fx, size.x), Clamp(closer.y, 0_fx, size.y)}));
  client.Order(AttackCommand(slot, {.first = squad.index, .queue = true}));
}

void AutoPlayer::SteerHero(Client& client, const SquadSummary& hero) {
  const std::optional<Placement> predicted = client.Hero();
  const Vec2 here = predicted ? predicted->position.xy() : hero.centre;
  const std::optional<Enemy> enemy = NearestEnemy(client, here);
  const Vec2 goal = enemy ? enemy->position : client.pack()->map[0].size() / 2;
  const Ray ray = Split(goal - here);
  // It weaves, which also takes it round small obstacles.
  const Angle heading =
      AngleOf(ray.direction) + Angle::FromDegrees(Fixed::FromInt(Pick(61)) - 30_fx);
  HeroInput input{.direction = Direction(heading) * 0.99_fx};

  if (enemy && ray.length < kStrikingDistance) {
    input.direction = ray.direction * 0.25_fx;
    input.aim = ray.direction * ray.length;
    const auto& skills = client.pack()->units[hero.unit % client.pack()->units.rows()].skills;
    const uint32_t skill = Pick(2) == 0 ? 0 : Pick(kSkillSlots);
    if (skills[skill]) client.Order(CastCommand(*client.role().slot, skill + 1, enemy->id));
  } else if (Pick(6) == 0) {
    input.buttons = Pick(3) == 0 ? HeroInput::kJump : HeroInput::kDash;
  }
  client.Steer(input);
}

}  // namespace phalanx
