#include "phalanx/extension.h"
#include "phalanx/programs.h"
#include "sim/standard_registry.h"

phalanx::Registry phalanx::ClientRegistry() { return StandardRegistry(); }
