#include "phalanx/programs.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"

int main(int argc, char** argv) {
  return phalanx::RunBots(phalanx::StandardRegistry(), argc, argv);
}
