#include "tests/protocol/witness.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>

#include "host/ledger.h"
#include "phalanx/extension.h"
#include "replay/replay.h"
#include "sim/hero_step.h"
#include "stream/messages.h"
#include "tests/protocol/game.h"

namespace phalanx::protocol {
namespace {

// The values between spaces, and a space at the end.
std::string Words(const auto&... values) { return (fmt::format("{} ", values) + ...); }

std::string Point(Vec2 v) { return fmt::format("{},{}", v.x.raw, v.y.raw); }
std::string Point(Vec3 v) { return fmt::format("{},{}", Point(v.xy()), v.z.raw); }
int OrNone(std::optional<uint8_t> index) { return index ? *index : -1; }

std::string Digest(const auto& list, const auto& describe) {
  std::string text;
  for (const auto& item : list) text += describe(item);
  return fmt::format("{}:{:08x}", list.size(), Crc32(text));
}

std::string AgentWords(const SeenAgent& a) {
  return Words(a.alias, a.unit, a.team, Point(a.position), Point(a.step), a.altitude.raw, a.yaw.raw,
               a.health.raw, a.montage.start.count, a.montage.rate, a.montage.slot, a.montage.loop,
               a.root_motion.begun.count, a.root_motion.def.index, a.root_motion.reach,
               a.root_motion.heading, a.pose.sampled.count, a.pose.run.index, a.pose.step,
               a.pose.rate, a.glow, a.dissolve, a.elements[0], a.elements[1], a.elements[2],
               a.translucent);
}

std::string ShotWords(const Shot& shot) {
  return Words(shot.start.count, shot.ticks, Point(shot.from), Point(shot.to), shot.def, shot.team);
}

std::string SquadWords(const SquadSummary& squad) {
  return Words(squad.index, squad.unit, squad.alive, Point(squad.centre), squad.is_hero,
               squad.fighting);
}

std::string StageWords(const ScriptDisplay& display) {
  std::string text;
  for (const DisplayLine& line : display.lines) {
    text += Words(line.number, line.objective, line.shown.count, line.ends.count, line.key,
                  line.text, fmt::format("({})", fmt::join(line.arguments, ",")));
  }
  for (const auto& [timeline, start] : display.timelines)
    text += Words("timeline", timeline.index, start.count);
  return text;
}

std::string GaitWords(const SeenAgent& a) {
  return Words(a.alias, int{a.gait.idle_pick}, int{a.gait.move_pick}, int{a.gait.idle_phase},
               int{a.gait.move_phase}, a.gait_sampled.count);
}

std::string StatusWords(const SquadStatus& status) {
  return Words(status.team, status.morale, status.routing, static_cast<int>(status.order),
               static_cast<int>(status.stance), status.facing.raw);
}

std::string GoalWords(const SquadSummary& squad) {
  return StatusWords(squad.status) + Words(Point(squad.goal), static_cast<int>(squad.formation));
}

std::string BannerWords(const SquadBanner& banner) {
  return Words(banner.id, banner.squad, banner.unit, banner.count, Point(banner.centre)) +
         StatusWords(banner.status);
}

std::string StructureWords(const Structure& one) {
  return Words(one.first[0], one.first[1], one.last[0], one.last[1], one.health.raw, one.type.index,
               one.team, static_cast<int>(one.phase));
}

std::string EconomyWords(const SlotEconomy& economy) {
  std::string text;
  for (const uint32_t stock : economy.stocks) text += Words(stock);
  for (const auto& [refusal, ready, next_due, pending, done] : economy.actions)
    text += Words(static_cast<int>(refusal), ready.count, next_due.count, pending, done);
  return text;
}

std::string DirectionWords(const ScriptDisplay& display) {
  std::string text;
  for (const DisplayLine& line : display.lines) {
    if (const auto& shown = line.portrait) {
      text += Words("portrait", shown->turn.raw, shown->tilt.raw, shown->zoom.raw,
                    shown->unit.index, shown->team.index, shown->clip.index);
    }
  }
  for (const auto& [id, at, velocity, sampled, ends, on_agent] : display.markers)
    text += Words("marker", id, Point(at), Point(velocity), sampled.count, ends.count, on_agent);
  for (const Ref<Timeline> timeline : display.prepared) text += Words("prepared", timeline.index);
  return text;
}

std::string LedgerWords(const Ledger& ledger) {
  std::string text;
  if (const auto& terms = ledger.terms) {
    text += Words("terms", terms->name, terms->id, terms->created.count(), terms->min_players,
                  terms->longest_lobby.count(), terms->last_tick.count, terms->from_matchmaker,
                  terms->waits_for_ready);
  }
  if (ledger.phase) text += Words("phase", NameOf(*ledger.phase));
  if (ledger.role) text += Words("role", static_cast<int>(*ledger.role));
  for (const auto& [slot, holder] : ledger.holders) {
    text += Words("holder", slot, holder.player.value_or(0), holder.until.count(), holder.reserved,
                  holder.rostered, holder.name);
  }
  for (const auto& [slot, player] : ledger.players) {
    const OrderMark orders = player.orders.value_or(OrderMark{});
    text += Words("player", slot, player.ticket.player, static_cast<int>(player.ticket.mode),
                  player.ticket.name, player.connections, player.accepted, player.refused,
                  orders.session, orders.number, orders.taken);
  }
  for (const uint64_t player : ledger.roster) text += Words("rostered", player);
  for (const uint64_t player : ledger.banned) text += Words("banned", player);
  return text;
}

std::string Hex(std::span<const uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

void Witness::Attach(ClientOptions& options) {
  options.on_refusal = [this](uint16_t code, Refusal why) {
    NoteChange("refused", Words(code, static_cast<int>(why)));
  };
  options.on_refused_order = [this](uint32_t order) { NoteChange("refused order", Words(order)); };
  options.on_chat = [this](const ChatLine& line) {
    NoteChange("chat", Words(line.slot, line.name, line.to_team,
                             line.ping ? Point(*line.ping) : "-", line.text));
  };
  options.on_notice = [this](const std::string& text) { NoteChange("notice", text); };
  options.on_event = [this](const ReceivedEvent& event) {
    events_ += Words(event.type->name, event.tick.count, Point(event.at),
                     Hex(std::span(event.record).first(event.type->size)));
  };
  options.on_desync = [this](Tick tick, const std::vector<Difference>& differences) {
    for (const Difference& one : differences)
      NoteChange("desync", Words(tick.count, one.field, one.row, one.left, one.right));
  };
  options.on_tick = [this](const World& world) {
    if (world.tick().count % 30 == 0)
      NoteChange("world", fmt::format("{} {:016x}", world.tick().count, world.hash()));
  };
}

void Witness::NoteChange(const std::string& topic, const std::string& value) {
  if (std::exchange(last_[topic], value) == value) return;
  testimony_ += topic + " " + value.substr(0, value.find_last_not_of(' ') + 1) + "\n";
}

void Witness::Observe(const Client& client) {
  NoteChange("error", client.error());
  const Pack* pack = client.pack();
  if (pack == nullptr) return;
  const ClientRole& role = client.role();
  NoteChange("role",
             Words(role.lockstep, OrNone(role.slot), OrNone(role.team), role.ticks_per_update));
  NoteChange("units", Digest(pack->units, [pack](const Unit& unit) {
               return Words(pack->Read(unit.name), unit.health.raw, unit.speed.raw);
             }));
  if (const auto& result = client.result())
    NoteChange("result", Words(result->tick.count, OrNone(result->winner)));
  if (!role.lockstep) ObserveStream(client);
  if (role.protocol < 2) return;
  ObserveLobby(client);
  if (!role.lockstep) ObserveStreamOfProtocol2(client);
}

void Witness::ObserveLobby(const Client& client) {
  std::string roster = Words(NameOf(client.roster().phase()));
  for (const auto& [slot, player] : client.roster().players())
    roster += Words(slot, player.name, player.ready, player.connected);
  NoteChange("roster", roster);
  NoteChange("uncommitted orders", Words(client.last_order(), client.orders_waiting()));
  if (const auto& result = client.result()) {
    std::string figures = Words(static_cast<int>(result->ending));
    for (const auto& [alive, kills, losses, damage] : result->teams)
      figures += Words(alive, kills, losses, damage);
    NoteChange("figures", figures);
  }
}

void Witness::ObserveStreamOfProtocol2(const Client& client) {
  std::vector<SeenAgent> agents = client.stream().Agents();
  NoteChange("is current", Words(client.stream().IsCurrent()));
  NoteChange("gaits", Digest(agents, GaitWords));
  NoteChange("members", Digest(agents, [&](const SeenAgent& agent) {
               return Words(client.SquadOf(agent.alias).value_or(UINT16_MAX));
             }));
  NoteChange("goals", Digest(client.Squads(), GoalWords));
  NoteChange("banners", Digest(client.Banners(), BannerWords));
  NoteChange("structures", Digest(client.structures(), StructureWords));
  NoteChange("economy", EconomyWords(client.economy()));
  NoteChange("direction", DirectionWords(client.script_display()));
  NoteChange("respawn", Words(client.respawn_due().count));
  std::erase_if(agents, [&](const SeenAgent& agent) {
    return std::ranges::none_of(client.script_display().timelines, [&](const DisplayTimeline& one) {
      return client.hidden_aliases().Hides(one.timeline, agent.alias);
    });
  });
  NoteChange("hidden", Digest(agents, [](const SeenAgent& agent) { return Words(agent.alias); }));
}

void Witness::Observe(const Follower& follower) {
  NoteChange("error", follower.failure().value_or(""));
  const World* world = follower.world();
  if (world == nullptr) return;
  const Upstream& upstream = follower.upstream();
  NoteChange("match", Words(upstream.match(), upstream.match_name(), upstream.art().at(0)));
  NoteChange("phase", Words(NameOf(follower.phase())));
  NoteChange("in sync", Words(upstream.is_in_sync(), follower.desyncs()));
  if (world->tick().count % 30 == 0 || follower.phase() == Phase::kEnded)
    NoteChange("world", fmt::format("{} {:016x}", world->tick().count, world->hash()));
}

void Witness::ObserveJournal(const std::string& path) {
  const Replay replay = ReadReplay(path).value();
  NoteChange("ticks", Digest(replay.ticks, [](const TickRecord& tick) {
               std::string text = Words(tick.hash, tick.commands.size());
               for (const auto& [command, player, reason] : tick.refused)
                 text += Words(command.code, player, static_cast<int>(reason));
               return text;
             }));
  for (const std::vector<uint8_t>& entry : replay.ledger)
    NoteChange("ledger", LedgerWords(Ledger::Decode(entry).value()));
}

void Witness::ObserveStream(const Client& client) {
  const std::vector<SeenAgent> agents = client.stream().Agents();
  NoteChange("agents", Words(client.tick().count, Digest(agents, AgentWords)));
  NoteChange("shots", Digest(client.shots(), ShotWords));
  NoteChange("squads", Digest(client.Squads(), SquadWords));
  NoteChange("stage", StageWords(client.script_display()));
  NoteChange("gates", Hex(client.columns().Find("gate_open")));
  NoteChange("kills", Digest(agents, [&](const SeenAgent& agent) {
               return Words(Hex(client.columns().Find("game_kills", agent.alias)));
             }));
  if (!events_.empty())
    NoteChange("events", fmt::format("{:08x}", Crc32(std::exchange(events_, {}))));
}

void Witness::ObserveHero(const Client& client, const Exchange& message) {
  const wire::Hero& hero = *ReadServerMessage(message.bytes)->body_as_Hero();
  if (hero.state()->size() == 0) return NoteChange("hero", "none");
  HeroStep step(std::make_shared<Pack>(*client.pack()), GameRegistry());
  ASSERT_EQ(step.Restore(BytesOf(hero.state())), std::nullopt);
  EXPECT_EQ(Hex(step.Capture()), Hex(BytesOf(hero.state())));
  const auto& bodies = step.state().Get<Bodies>();
  const auto& vitals = step.state().Get<Vitals>();
  NoteChange("hero", Words(hero.tick(), client.hero_alias(), Point(bodies.position[0]),
                           bodies.z[0].raw, Point(bodies.velocity[0]), bodies.yaw[0].raw,
                           vitals.health[0].raw, vitals.resource[0].raw));
}

}  // namespace phalanx::protocol
