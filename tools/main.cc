#include "sim/registry.h"
#include "tools/tool.h"

int main(int argc, char** argv) {
  return phalanx::RunTool(phalanx::StandardRegistry(), argc, argv);
}
