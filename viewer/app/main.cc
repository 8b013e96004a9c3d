#include "phalanx/programs.h"
#include "sim/registry.h"

int main(int argc, char** argv) {
  return phalanx::RunViewer(phalanx::StandardRegistry(), argc, argv);
}
