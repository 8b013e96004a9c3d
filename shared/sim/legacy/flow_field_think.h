#pragma once

#include "sim/core/setup.h"

namespace phalanx::legacy {

// The event of an agent's needing a part of a flow field that is not built yet.
struct RouteRequest {
  uint32_t agent;
};

// Under rules 1 an agent that cannot see its place follows its squad's flow field.
extern const SystemFunction kThink;
extern const SystemFunction kResolveRoutes;

}  // namespace phalanx::legacy
