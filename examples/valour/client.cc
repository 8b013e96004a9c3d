#include <phalanx/programs.h>

#include "valour.h"

phalanx::Registry phalanx::ClientRegistry() { return valour::MakeRegistry(); }
