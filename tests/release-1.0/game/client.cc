#include <phalanx/programs.h>

#include "game.h"

phalanx::Registry phalanx::ClientRegistry() { return drill::MakeRegistry(); }
