#include "phalanx/programs.h"
#include "sim/registry.h"

int main(int argc, char** argv) {
  return phalanx::RunServer(phalanx::StandardRegistry(), argc, argv);
}
