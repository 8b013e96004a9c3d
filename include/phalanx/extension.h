#pragma once

// All that a game needs to add columns, systems, commands, events, tree nodes, root-motion sources
// and script commands. docs/extensions.md lists the names that later releases keep.

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/ai/mind.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/vitals.h"
#include "sim/content/pack.h"
#include "sim/core/pool.h"
#include "sim/root_motion/source.h"
#include "sim/script/command.h"
#include "sim/script/troops.h"
#include "sim/spatial/spatial_index.h"
#include "sim/standard_registry.h"
