#pragma once

// All that a game needs to add columns, systems, commands, events, tree nodes, root-motion sources
// and script commands. docs/extensions.md lists the names that later releases keep.

#include "sim/agents.h"
#include "sim/ai/mind.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/vitals.h"
#include "sim/match/squads.h"
#include "sim/motion/bodies.h"
#include "sim/motion/source.h"
#include "sim/pack/pack.h"
#include "sim/pool.h"
#include "sim/registry.h"
#include "sim/script/command.h"
#include "sim/script/troops.h"
#include "sim/space/spatial_index.h"
