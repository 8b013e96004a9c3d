#include "sim/script/troops.h"

#include "sim/agents/rows.h"
#include "sim/agents/squad_tactics.h"
#include "sim/combat/skills.h"
#include "sim/core/system.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"
#include "sim/squads/split_and_merge.h"

namespace phalanx {

namespace {

void ForgetGroups(const Events<SquadNumberReused>& reuses, Scripts& scripts) {
  reuses.ForEach([&](const SquadNumberReused& reuse) {
    if (scripts.GroupOf(reuse.squad)) scripts.group_of[reuse.squad] = {};
  });
}

void InheritGroups(Events<SquadSplit>& splits, Scripts& scripts) {
  splits.Drain([&](const SquadSplit& split) {
    const Ref<Group> group = scripts.GroupOf(split.parent);
    scripts.group_of.resize(std::max<size_t>(scripts.group_of.size(), split.child + 1));
    scripts.group_of[split.child] = group;
  });
}

// Points a request at the first slot that plays a clip. False if there is none.
bool ChooseSlot(const AnimationSets::Set& set, Ref<Clip> clip, MontageRequest& request) {
  for (const Category category : kDirectedCategories) {
    for (uint32_t pick = 0; pick < set.CountOf(category); ++pick) {
      if (set.slots[SlotNumber(category, pick)].clip != clip) continue;
      request.category = category;
      request.pick = static_cast<uint8_t>(pick);
      return true;
    }
  }
  return false;
}

}  // namespace

bool Troops::Includes(const Squad& squad, uint32_t number) const {
  switch (who_.type) {
    case ScriptType::kTeam:
      return squad.team == who_.bits;
    case ScriptType::kPlayer:
      return squad.slot.index == who_.bits;
    case ScriptType::kGroup:
      return scripts_.GroupOf(number).index == who_.bits;
    default:
      return agents_.IsAlive(agent()) && agents_.squad[agent().index()].index == number;
  }
}

std::vector<uint32_t> Troops::LivingSquads() {
  std::vector<uint32_t> numbers;
  const Squad* first = state_.Get<Squads>().squads.data();
  ForEachSquad([&](const Squad& squad) {
    if (squad.alive > 0) numbers.push_back(static_cast<uint32_t>(&squad - first));
  });
  return numbers;
}

void Troops::Give(const GroupOrder& order) {
  const std::vector<uint32_t> squads = LivingSquads();
  if (squads.empty()) return;
  work_ += int64_t{state_.Get<Squads>().squads.rows()} * 4 + std::ssize(squads) * 64;
  state_.Get<GroupOrders>().Give(state_, squads, order);
}

void Troops::SetStance(SquadStance stance) {
  for (const uint32_t squad : LivingSquads())
    state_.Get<SquadTactics>().squads[squad].stance = stance;
}

void Troops::Split(uint32_t members) {
  for (const uint32_t squad : LivingSquads()) {
    work_ += state_.Get<Squads>().squads[squad].size;
    SplitSquad(state_, squad, members);
  }
  InheritGroups(state_.Get<Events<SquadSplit>>(), state_.Get<Scripts>());
}

void Troops::Merge() {
  const std::vector<uint32_t> squads = LivingSquads();
  work_ += std::ssize(squads) * 256;
  MergeSquads(state_, squads);
}

void Troops::Push(Ref<SourceDef> source, Vec2 aim, bool away) {
  const Vec3 point = WithZ(aim, state_.Get<Terrain>().GroundAt(aim));
  Events<SourceRequest>& requests = state_.Get<Events<SourceRequest>>();
  ForEach([&](uint32_t row) { requests.Post({row, source, point, {}, away}); });
}

uint32_t Troops::Animate(MontageRequest request, Ref<Clip> clip) {
  const AnimationSets& sets = state_.Get<AnimationSets>();
  Animations& animations = state_.Get<Animations>();
  Skills& skills = state_.Get<Skills>();
  Agents& agents = state_.Get<Agents>();
  const Tick now = state_.clock().now;
  uint32_t playing = 0;
  ForEach([&](uint32_t row) {
    const AnimationSets::Set& set = sets.Of(agents.unit[row]);
    if (clip && !ChooseSlot(set, clip, request)) return;
    if (!PlayMontage(set, now, row, request, animations)) return;
    // A skill ends with its montage, so it cannot outlast being replaced.
    skills.Cancel(row, agents);
    ++playing;
  });
  return playing;
}

void Troops::StopAnimating(const std::function<bool(const Montage&, Ref<Clip>)>& chosen) {
  const AnimationSets& sets = state_.Get<AnimationSets>();
  const Skills& skills = state_.Get<Skills>();
  Animations& animations = state_.Get<Animations>();
  ForEach([&](uint32_t row) {
    const Montage montage = animations.montage[row];
    if (!montage || montage.category() == Category::kFall || skills.cast[row].skill) return;
    if (chosen(montage, sets.Of(agents_.unit[row]).slots[montage.slot].clip))
      StopMontage(row, animations);
  });
}

const SystemFunction kForgetGroups = SystemFunction::Of<&ForgetGroups>();
const SystemFunction kInheritGroups = SystemFunction::Of<&InheritGroups>();

}  // namespace phalanx
