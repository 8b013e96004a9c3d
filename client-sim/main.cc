#include "phalanx/programs.h"
#include "sim/registry.h"

int main(int argc, char** argv) {
  return phalanx::RunBots(phalanx::StandardRegistry(), argc, argv);
}
