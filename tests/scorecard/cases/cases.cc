#include "tests/scorecard/cases/cases.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "bake/scenario/bake.h"
#include "program/installation.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"
#include "tests/scorecard/cases/walking_distance.h"

namespace phalanx::scorecard {
namespace {

class CaseMaker {
 public:
  CaseMaker(const Pack& ground, uint32_t seed)
      : random_(RandomStream::FromSeed(static_cast<uint32_t>(Mix(seed + 1)))),
        mirrored_(seed % 2 != 0) {
    made_.pack = ground;
    made_.pack.armies.clear();
  }

  Case March(Kind kind) {
    if (kind == Kind::kBerlin || kind == Kind::kRooms) {
      const Vec2 from = Clearing(2, nullptr);
      const WalkingDistance distance(made_.pack, from, 400);
      AddParty(from, Clearing(1, &distance), 1 + Pick(2));
    } else if (kind == Kind::kOpen) {
      Clear(300, 300, false);
      AddParty(PointAt(Between(70, 230), Between(70, 230)),
               PointAt(Between(60, 240), Between(60, 240)), 1 + Pick(4));
    } else {
      Clear(200, 140, true);
      RaiseWalls(kind);
      AddParty(Mirror(Between(25, 40), Between(45, 95)), Mirror(Between(160, 175), Between(45, 95)),
               1 + Pick(3));
      if (kind == Kind::kCrossing)
        AddParty(Mirror(Between(150, 170), Between(45, 95)),
                 Mirror(Between(25, 40), Between(45, 95)), 1);
    }
    return std::move(made_);
  }

  Pack Battle() {
    Vec2 red = PointAt(Between(70, 110), Between(70, 110));
    Vec2 blue = PointAt(Between(200, 240), Between(150, 230));
    if (made_.pack.walls.empty()) {
      Clear(320, 320, false);
    } else {
      const int room = (15_fx / made_.pack.map[0].cell_size).Whole();
      red = Clearing(room, nullptr);
      const WalkingDistance distance(made_.pack, red, 330);
      blue = Clearing(room, &distance);
    }
    for (const int team : {0, 1}) {
      const Vec2 at = team == 0 ? red : blue;
      const Angle facing = made_.pack.walls.empty() ? Angle::FromRaw(team * Angle::kTurn / 2)
                                                    : AngleOf(team == 0 ? blue - red : red - blue);
      Fixed ahead = 13_fx;
      for (const auto& [unit, count] :
           {std::pair("spearman", 400), {"swordsman", 600}, {"archer", 400}, {"cavalry", 100}}) {
        Army army = ArmyOf(unit, count, at + Direction(facing) * (ahead - Fixed::Ratio(count, 120)),
                           facing);
        army.team = Ref<Team>::At(team);
        army.slot = Ref<Slot>::At(team);
        army.columns = count == 100 ? 40 : 60;
        army.order = OrderKind::kAttack;
        made_.pack.armies.push_back(army);
        ahead -= Fixed::Ratio(count, 60) + 2_fx;
      }
    }
    return std::move(made_.pack);
  }

 private:
  int Pick(int count) { return static_cast<int>(random_.Pick(count)); }
  double Between(double low, double high) { return low + (high - low) * Pick(1000) / 1000; }
  Vec2 Mirror(double x, double y) const {
    return PointAt(mirrored_ ? made_.pack.map[0].columns - x : x, y);
  }

  void Clear(uint32_t columns, uint32_t rows, bool has_walls) {
    made_.pack.map[0] = {columns, rows, 1_fx};
    made_.pack.walls.assign(has_walls ? columns * rows : 0, 0);
  }

  void Block(int west, int south, int east, int north) {
    const auto columns = static_cast<int>(made_.pack.map[0].columns);
    for (int y = std::max(south, 0);
         y < std::min<int>(north, static_cast<int>(made_.pack.map[0].rows)); ++y) {
      for (int x = west; x < east; ++x)
        made_.pack.walls[y * columns + (mirrored_ ? columns - 1 - x : x)] = 1;
    }
  }

  void RaiseWalls(Kind kind) {
    const int half = 1 + Pick(4);
    if (kind == Kind::kCorner) return Block(100 - half, 0, 100 + half, 90 + Pick(25));
    if (kind != Kind::kObstacles) {
      const int width = kind == Kind::kCrossing ? 4 + Pick(12) : 3 + Pick(28);
      const int south = 15 + Pick(85);
      Block(100 - half, 0, 100 + half, south);
      Block(100 - half, south + width, 100 + half, 140);
      if (kind == Kind::kGap) std::tie(made_.gap_width, made_.gap_x) = std::pair(width, 100);
      return;
    }
    // Rocks, houses, and pens that open to the west.
    for (int count = 10 + Pick(25); count > 0; --count) {
      const int x = 65 + Pick(65);
      const int y = Pick(135);
      const int wide = 1 + Pick(12);
      const int deep = 1 + Pick(14);
      if (Pick(4) != 0) {
        Block(x, y, x + wide, y + deep);
        continue;
      }
      Block(x, y, x + wide, y + 1);
      Block(x, y + deep, x + wide, y + deep + 1);
      Block(x + wide, y, x + wide + 1, y + deep + 1);
    }
  }

  // A point with `room` free cells on every side, that is 60 m or more on foot by `distance`.
  Vec2 Clearing(int room, const WalkingDistance* distance) {
    const MapGrid& map = made_.pack.map[0];
    const int margin = (30_fx / map.cell_size).Whole();
    for (int attempt = 0;; ++attempt) {
      if (attempt % 20000 == 19999) room = std::max(room - 1, 0);
      const int x = margin + Pick(static_cast<int>(map.columns) - 2 * margin);
      const int y = margin + Pick(static_cast<int>(map.rows) - 2 * margin);
      const Vec2 point = PointAt((x + 0.5) * Real(map.cell_size), (y + 0.5) * Real(map.cell_size));
      bool fits = distance == nullptr || (std::isfinite(distance->To(point)) &&
                                          distance->To(point) > (room > 2 ? 200 : 60));
      for (int i = 0; fits && i < (2 * room + 1) * (2 * room + 1); ++i)
        fits = made_.pack.walls[(y + i / (2 * room + 1) - room) * map.columns + x +
                                i % (2 * room + 1) - room] == 0;
      // A start must be in the streets, and not in a closed yard.
      if (fits && (distance != nullptr || LeadsFar(point))) return point;
    }
  }

  bool LeadsFar(Vec2 from) const {
    const WalkingDistance distance(made_.pack, from, 260);
    const MapGrid& map = made_.pack.map[0];
    for (Fixed y = 40_fx; y < map.size().y - 40_fx; y += 8_fx) {
      for (Fixed x = 40_fx; x < map.size().x - 40_fx; x += 8_fx) {
        if (distance.To({x, y}) > 230 && std::isfinite(distance.To({x, y}))) return true;
      }
    }
    return false;
  }

  Army ArmyOf(const char* unit, int count, Vec2 at, Angle facing) const {
    const Vec2 size = made_.pack.map[0].size();
    return {.team = Ref<Team>::At(0),
            .slot = Ref<Slot>::At(0),
            .unit = made_.pack.Find(made_.pack.units, unit),
            .count = static_cast<uint32_t>(count),
            .at = {Clamp(at.x, 1_fx, size.x - 1_fx), Clamp(at.y, 1_fx, size.y - 1_fx)},
            .facing = facing,
            .order = OrderKind::kStop};
  }

  void AddParty(Vec2 from, Vec2 goal, int armies) {
    const Angle facing = Angle::FromRaw(Pick(Angle::kTurn));
    for (int army = 0; army < armies; ++army) {
      const char* unit = std::array{"swordsman", "spearman", "archer", "cavalry"}[Pick(4)];
      const int count = unit[0] == 'c' ? 10 + Pick(50) : 20 + Pick(180);
      made_.pack.armies.push_back(
          ArmyOf(unit, count,
                 from + Direction(facing) * Fixed::Ratio(11 * (armies - 1 - 2 * army), 2), facing));
    }
    made_.parties.push_back({static_cast<uint32_t>(armies), goal});
  }

  RandomStream random_;
  bool mirrored_;
  Case made_;
};

}  // namespace

Grounds Grounds::Bake(uint32_t rules, const std::string& data_folder) {
  const auto bake = [rules](const std::string& map) {
    const ScratchFolder folder;
    const std::string path = folder.Write(
        "ground.toml", "time_limit = 100000\nlast_team_wins = false\nmap = { " + map +
                           " }\nslot = [{ team = 'red' }, { team = 'blue' }]\narmy = [{ team = "
                           "'red', unit = 'archer', count = 1, at = [1, 1] }]");
    absl::StatusOr<Pack> pack =
        BakeScenario(path, {.standard_content = FindStandardContent().value(), .rules = rules},
                     StandardRegistry());
    if (!pack.ok()) throw std::runtime_error(Message(pack.status()));
    return *std::move(pack);
  };
  const auto bake_real = [&](const std::string& name, int cell_size) -> std::optional<Pack> {
    const std::string path = data_folder + "/maps/" + name;
    if (!std::filesystem::exists(path)) return std::nullopt;
    return bake("file = '" + path + "', cell_size = " + std::to_string(cell_size));
  };
  return {bake("size = [10, 10]"), bake_real("cities/Berlin_0_256.map", 2),
          bake_real("rooms/32room_000.map", 4)};
}

const Pack* Grounds::For(Kind kind) const {
  if (kind != Kind::kBerlin && kind != Kind::kRooms) return &open;
  const std::optional<Pack>& real = kind == Kind::kBerlin ? berlin : rooms;
  return real ? &*real : nullptr;
}

Case MakeMarch(const Pack& ground, Kind kind, uint32_t seed) {
  return CaseMaker(ground, seed).March(kind);
}

Pack MakeBattle(const Pack& ground, uint32_t seed) { return CaseMaker(ground, seed).Battle(); }

}  // namespace phalanx::scorecard
