#include "phalanx/programs.h"
#include "sim/registry.h"

int main(int argc, char** argv) {
  return phalanx::RunTool(phalanx::StandardRegistry(), argc, argv);
}
