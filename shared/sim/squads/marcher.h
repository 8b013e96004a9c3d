#pragma once

#include <optional>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squad_plans.h"
#include "sim/agents/squad_tactics.h"
#include "sim/core/events.h"
#include "sim/crowd/contacts.h"
#include "sim/nav/walk_grid.h"
#include "sim/squads/detours.h"

namespace phalanx {

class SpatialIndex;

// Steers members for their trees, one thought at a time. A member keeps to its lane from station to
// station of its squad's corridor, and then walks to its place, speeding up or slowing down to stay
// in formation. One that cannot see its way takes a detour of its own. One that gets nowhere for a
// second changes plan: it keeps right of oncoming friends, edges round those who stand firm, waits
// as a reserve, or makes do with where it is. A Marcher serves one range of agents, and writes only
// their rows.
class Marcher {
 public:
  struct Parts {
    const Terrain& terrain;
    const SpatialIndex& index;
    const Agents& agents;
    const Bodies& bodies;
    const Contacts& contacts;
    const SquadTactics& tactics;
    Fixed tired_speed;
    Clock clock;
    Squads& squads;
    SquadPlans& plans;
    Intents& intents;
    Outbox<DetourRequest> detours;
  };

  explicit Marcher(const Parts& parts) : parts_(parts) {}

  // Sets an agent's intent, to go where its squad is ordered. True once it stands in its place.
  bool March(uint32_t row, const Unit& unit) const;
  // Sets its intent, to close with an enemy that is `gap` away.
  void Close(uint32_t row, const Unit& unit, Vec2 gap) const;
  // Whether it is passing a narrow gap, where it would hold everyone up if it stopped to shoot.
  bool IsInGap(uint32_t row) const;

 private:
  struct Member;

  Member MemberAt(uint32_t row, const Unit& unit) const;
  void FindStation(Member& member, std::span<const Station> route) const;
  std::optional<Vec2> CorridorVelocity(Member& member, std::span<const Station> route) const;
  Vec2 PlaceOf(const Member& member) const;
  Vec2 FormationVelocity(const Member& member, Vec2 gap) const;
  bool Sees(Member& member, Vec2 point) const;
  bool TakeDetour(Member& member, Vec2 destination) const;
  bool HasNeighbourWithin(const Member& member, Fixed distance) const;
  bool SetOutEarly(Member& member) const;
  bool WouldJostle(const Member& member, Vec2 gap) const;
  bool ShouldSettle(const Member& member, Vec2 gap) const;
  bool IsBarred(const Member& member, Vec2 way) const;
  bool MeetsOncomingFriend(const Member& member, Vec2 way, Fixed reach) const;
  void Advance(Member& member, Vec2 velocity, bool to_fight) const;
  void Halt(const Member& member) const;

  Parts parts_;
};

}  // namespace phalanx
