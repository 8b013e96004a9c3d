#pragma once

#include "sim/core/setup.h"

namespace phalanx {

// Carries squads through their orders: setting off, hunting, rerouting, arriving and taking up the
// next. Each squad is reviewed twice a second. Planning has a budget of work for each tick, and
// squads that it does not reach keep to their old course until their turn.
extern const SystemFunction kFollowOrders;

}  // namespace phalanx
