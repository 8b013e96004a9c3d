#include "c_api/handle.h"
#include "scene/hero_status.h"
#include "sim/combat/buffs.h"
#include "sim/core/match_state.h"

namespace phalanx::c_api {
namespace {

constexpr std::string_view kPublicTables =
    "teams slots gates units skills buffs projectiles terrain structures resources actions clips";

[[noreturn]] void RefuseName(const char* noun, std::string_view name) {
  throw UsageError{PHALANX_ERROR_ARGUMENT,
                   std::string("there is no ") + noun + " '" + std::string(name) + "'"};
}

bool IsGamesPublicTable(const Handle& handle, std::string_view name) {
  return std::ranges::any_of(handle.registry.tables(), [&](const GameTable& table) {
    return table.name() == name && table.audience() == Audience::kSeen;
  });
}

const ColumnView& TableWithRow(Handle& handle, const char* table, uint32_t row) {
  const std::string_view name = NonNull(table, "the table");
  if (std::ranges::count(SplitNames(kPublicTables), name) == 0 && !IsGamesPublicTable(handle, name))
    RefuseName("table", name);
  // A table that the match's rules lack has no rows.
  const ColumnView* view = handle.pack_data().tables->Find(name);
  Require(view != nullptr && row < view->rows(), PHALANX_ERROR_ABSENT, "the table has no such row");
  return *view;
}

// A lockstep client holds the whole state, but this returns only what a streamed one would be sent.
std::vector<uint8_t> RowsOf(const Handle& handle, const ColumnView& column, AgentId agent) {
  const bool is_fixed = column.kind == Rows::kFixed;
  Require(is_fixed != static_cast<bool>(agent), PHALANX_ERROR_ARGUMENT,
          is_fixed ? "the column is about no agent" : "the column needs an agent");
  if (const World* world = handle.feed->world()) {
    if (&world->pack() != &handle.pack()) return {};
    const State& state = world->state();
    return KnownRows(state, *state.columns().Find(column.name), handle.feed->observer(), agent);
  }
  const auto rows = handle.client().columns().Find(column.name, is_fixed ? 0 : agent.raw);
  return {rows.begin(), rows.end()};
}

HeroStatus LivingHero(const Handle& handle) {
  handle.pack();
  const std::optional<HeroStatus> hero = ReadHero(handle.client());
  Require(hero.has_value(), PHALANX_ERROR_ABSENT, "the client has no living hero");
  return *hero;
}

static_assert(PHALANX_ORDER_ATTACK == static_cast<int>(ShownOrder::kAttack) &&
              PHALANX_ORDER_PATROL == static_cast<int>(ShownOrder::kPatrol));

static_assert(PHALANX_STANCE_AGGRESSIVE == static_cast<int>(SquadStance::kAggressive) &&
              PHALANX_STANCE_HOLD_FIRE == static_cast<int>(SquadStance::kHoldFire));

static_assert(PHALANX_LOOSE == static_cast<int>(Formation::kLoose));

uint32_t StanceNumber(ShownStance stance) {
  if (stance == ShownStance::kUnknown) return PHALANX_STANCE_UNKNOWN;
  return static_cast<uint32_t>(stance) - static_cast<uint32_t>(ShownStance::kAggressive);
}

uint32_t HeroId(const Client& client) {
  if (!client.role().lockstep) return client.hero_alias();
  return client.world()->Get<Match>().seats.at(*client.role().slot).hero.raw;
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

phalanx_status phalanx_get_map(phalanx_client* client, phalanx_map* map) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(map, "the map");
    const Handle::PackData& pack_data = handle.pack_data();
    const Pack& pack = *pack_data.pack;
    answer.Write({.version = pack_data.version,
                  .columns = pack.map[0].columns,
                  .rows = pack.map[0].rows,
                  .walls = pack.walls.empty() ? nullptr : pack.walls.data(),
                  .heights = pack_data.heights.empty() ? nullptr : pack_data.heights.data(),
                  .cell_size = ToFloat(pack.map[0].cell_size),
                  .wall_height = ToFloat(pack_data.columns->rules().wall_height)});
  });
}

phalanx_status phalanx_get_ground(phalanx_client* client, const uint8_t** kinds) {
  return WithClient(client, [&](Handle& handle) {
    NonNull(kinds, "the place for the kinds");
    const Pack& pack = handle.pack();
    *kinds = pack.ground.empty() ? nullptr : pack.ground.data();
  });
}

phalanx_status phalanx_get_squads(phalanx_client* client, phalanx_list* squads) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_squad> answer(squads);
    const Pack& pack = handle.pack();
    std::vector<phalanx_squad> items;
    for (const SquadSummary& squad : handle.feed->Squads()) {
      if (squad.unit >= pack.units.size()) continue;
      items.push_back({.squad = squad.index,
                       .unit = squad.unit,
                       .alive = squad.alive,
                       .is_hero = squad.is_hero,
                       .fighting = squad.fighting,
                       .centre = {ToFloat(squad.centre.x), ToFloat(squad.centre.y)},
                       .morale = squad.status.morale,
                       .routing = squad.status.routing,
                       .order = static_cast<uint32_t>(squad.status.order),
                       .stance = StanceNumber(squad.status.stance),
                       .facing = ToFloat(squad.status.facing.Degrees()),
                       .formation = static_cast<uint32_t>(squad.formation),
                       .destination = {ToFloat(squad.goal.x), ToFloat(squad.goal.y)}});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_banners(phalanx_client* client, phalanx_list* banners) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_banner> answer(banners);
    const Pack& pack = handle.pack();
    std::vector<phalanx_banner> items;
    for (const SquadBanner& banner : handle.feed->Banners()) {
      if (banner.unit >= pack.units.size()) continue;
      items.push_back({.id = banner.id,
                       .squad = banner.squad == SquadBanner::kNotOwn ? PHALANX_NONE : banner.squad,
                       .team = banner.status.team,
                       .unit = banner.unit,
                       .count = banner.count,
                       .morale = banner.status.morale,
                       .routing = banner.status.routing,
                       .order = static_cast<uint32_t>(banner.status.order),
                       .stance = StanceNumber(banner.status.stance),
                       .facing = ToFloat(banner.status.facing.Degrees()),
                       .centre = {ToFloat(banner.centre.x), ToFloat(banner.centre.y)}});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_hero(phalanx_client* client, phalanx_hero* hero) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(hero, "the hero");
    const HeroStatus own = LivingHero(handle);
    phalanx_hero out{.agent = HeroId(handle.client()),
                     .unit = own.unit,
                     .steered = own.steered,
                     .yaw = ToFloat(own.yaw.Degrees()),
                     .health = own.health,
                     .resource = own.resource};
    std::ranges::copy(own.position, out.position);
    std::ranges::copy(own.cooldown, out.cooldowns);
    std::ranges::transform(handle.pack().units[own.unit].skills, out.skills,
                           [](Ref<Skill> skill) { return skill ? skill.index : PHALANX_NONE; });
    answer.Write(out);
  });
}

phalanx_status phalanx_get_buffs(phalanx_client* client, phalanx_list* buffs) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_buff> answer(buffs);
    LivingHero(handle);
    const State& state = handle.client().prediction()->state();
    const Clock clock = state.clock();
    std::vector<phalanx_buff> items;
    items.reserve(kMaxBuffsPerAgent);
    for (const Buff& buff : state.Get<Buffs>().pool) {
      const auto ticks = static_cast<float>(std::max<int64_t>(buff.ends - clock.now, 0));
      items.push_back(
          {buff.def.index, buff.stacks, ticks / static_cast<float>(clock.rate.per_second)});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_column(phalanx_client* client, const char* column, uint32_t agent,
                                  phalanx_list* values) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<double> answer(values);
    const std::string_view name = NonNull(column, "the column");
    const Handle::PackData& pack_data = handle.pack_data();
    const ColumnList& columns = pack_data.columns->columns();
    const auto index = std::ranges::find_if(
        pack_data.shown, [&](uint32_t shown) { return columns[shown].name == name; });
    if (index == pack_data.shown.end()) RefuseName("game's column with an audience called", name);
    const ColumnView& view = columns[*index];
    const std::vector<uint8_t> rows = RowsOf(handle, view, {agent});
    Require(rows.size() >= view.stride(), PHALANX_ERROR_ABSENT,
            "the client has no value of that column for that agent");
    std::vector<double> items;
    for (size_t at = 0; at + view.stride() <= rows.size(); at += view.stride())
      AppendValues(view.fields, &rows[at], items);
    answer.Write(items);
  });
}

phalanx_status phalanx_get_name(phalanx_client* client, const char* table, uint32_t row,
                                const char** name) {
  return WithClient(client, [&](Handle& handle) {
    NonNull(name, "the place for the name");
    const ColumnView& view = TableWithRow(handle, table, row);
    if (view.Find("name") == nullptr) RefuseName("table of named rows called", table);
    Text text;
    std::memcpy(static_cast<void*>(&text), view.row(row) + view.Find("name")->offset, sizeof text);
    *name = handle.KeepString(handle.pack().Read(text));
  });
}

phalanx_status phalanx_get_cell(phalanx_client* client, const char* table, uint32_t row,
                                const char* column, phalanx_list* values) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<double> answer(values);
    const std::string_view name = NonNull(column, "the column");
    const ColumnView& view = TableWithRow(handle, table, row);
    const Field* field = view.Find(name);
    if (field == nullptr || field->internal || field->type == FieldType::kText ||
        field->type == FieldType::kSlice)
      RefuseName("column of numbers called", name);
    // What streamed clients are not told, neither kind is.
    Require(!field->secret, PHALANX_ERROR_ABSENT, "it is secret");
    std::vector<double> items;
    AppendValues({field, 1}, view.row(row), items);
    answer.Write(items);
  });
}

phalanx_status phalanx_translate(phalanx_client* client, const char* key, const char** text) {
  return WithClient(client, [&](Handle& handle) {
    NonNull(key, "the key");
    NonNull(text, "the place for the text");
    handle.pack();
    *text = handle.KeepString(handle.feed->art().Translate(key, handle.language));
  });
}

phalanx_status phalanx_get_file(phalanx_client* client, const char* path, const uint8_t** bytes,
                                uint64_t* size) {
  return WithClient(client, [&](Handle& handle) {
    NonNull(path, "the path");
    NonNull(bytes, "the place for the bytes");
    NonNull(size, "the place for the size");
    handle.pack();
    const std::vector<uint8_t>* file = handle.feed->art().File(path);
    Require(file != nullptr, PHALANX_ERROR_ABSENT, "the client's packs have no such file");
    *bytes = file->data();
    *size = file->size();
  });
}
