#include "tests/sim/battle.h"

#include <stdexcept>

#include "bake/scenario/bake.h"
#include "program/installation.h"
#include "sim/combat/vitals.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

Pack OrThrow(absl::StatusOr<Pack> pack) {
  if (!pack.ok()) throw std::runtime_error(std::string(pack.status().message()));
  return *std::move(pack);
}

}  // namespace

const Registry& TestRegistry() {
  static const Registry registry = StandardRegistry();
  return registry;
}

Pack Bake(const std::string& scenario, const Files& files, const Registry& registry) {
  const ScratchFolder folder;
  for (const auto& [name, content] : files) folder.Write(name, content);
  return OrThrow(BakeScenario(
      folder.Write("test.toml", scenario),
      {.standard_content = *FindStandardContent(), .rules = registry.latest_rules()}, registry));
}

std::string BakeErrors(const std::string& scenario, const Files& files) {
  try {
    Bake(scenario, files);
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

Pack BakeStandard(const std::string& name, uint32_t agents,
                  const std::vector<std::string>& overrides) {
  BakeOptions options{*FindStandardContent(), {}, overrides};
  if (agents != 0) options.agents = agents;
  return OrThrow(BakeScenario(options.standard_content + "/scenarios/" + name + ".toml", options,
                              TestRegistry()));
}

std::string ArmyOf(const std::string& team, const std::string& unit, int count, double x, double y,
                   const std::string& more) {
  return "\n[[army]]\nteam = '" + team + "'\nunit = '" + unit +
         "'\ncount = " + std::to_string(count) + "\nat = [" + std::to_string(x) + ", " +
         std::to_string(y) + "]\n" + more + "\n";
}

std::string GridOf(const std::vector<std::string>& rows) {
  std::string text = "type octile\nheight " + std::to_string(rows.size()) + "\nwidth " +
                     std::to_string(rows[0].size()) + "\nmap\n";
  for (const std::string& row : rows) text.append(row).append("\n");
  return text;
}

std::string DataFile(const std::string& name) {
  const char* folder = std::getenv("PHALANX_TEST_DATA");
  const std::string path = folder != nullptr ? std::string(folder) + "/" + name : "";
  return std::filesystem::exists(path) ? path : "";
}

void PrintTo(Fixed value, std::ostream* out) { *out << Real(value); }
void PrintTo(Vec2 value, std::ostream* out) { *out << Real(value.x) << ' ' << Real(value.y); }
void PrintTo(Vec3 value, std::ostream* out) {
  PrintTo(value.xy(), out);
  *out << ' ' << Real(value.z);
}

void Battle::Do(const Command& command) {
  ASSERT_EQ(NameOf(Check(command)), "none");
  Advance({&command, 1});
}

void Battle::Run(double seconds) {
  for (auto ticks = std::lround(seconds * pack().rate().per_second); ticks > 0; --ticks) Advance();
}

void Battle::Reload() {
  const uint64_t before = hash();
  ASSERT_EQ(Restore(Save()), std::nullopt);
  ASSERT_EQ(hash(), before);
}

double Battle::HealthOf(uint32_t row) const { return Real(Get<Vitals>().health[row]); }

}  // namespace phalanx
