#include "phalanx/extension.h"
#include "phalanx/programs.h"

phalanx::Registry phalanx::ClientRegistry() { return StandardRegistry(); }
