#include "phalanx/programs.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"

int main(int argc, char** argv) {
  return phalanx::RunViewer(phalanx::StandardRegistry(), argc, argv);
}
