#include <phalanx/programs.h>

#include "claims.h"
#include "game.h"

int main(int argc, char** argv) {
  phalanx::Registry registry = drill::MakeRegistry();
  drill::AddAudit(registry);
  drill::AuditNumbers();
  const int code = phalanx::RunTool(registry, argc, argv);
  drill::PrintClaims();
  return code;
}
