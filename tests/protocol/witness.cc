#include "tests/protocol/witness.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>

#include "phalanx/extension.h"
#include "sim/hero_step.h"
#include "stream/messages.h"
#include "tests/protocol/plot.h"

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

std::string Hex(std::span<const uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

void Witness::Attach(ClientOptions& options) {
  options.on_refusal = [this](uint16_t code, Refusal why) {
    NoteChange("refused", Words(code, static_cast<int>(why)));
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
