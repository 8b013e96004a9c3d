#pragma once

#include "program/command_line.h"

namespace phalanx {

class Registry;

// Each adds its subcommands of the `phalanx` program to `parent`.
void AddRun(Subcommand& parent, const Registry& registry);
void AddBatch(Subcommand& parent, const Registry& registry);
void AddBench(Subcommand& parent, const Registry& registry);
void AddTrace(Subcommand& parent, const Registry& registry);
void AddSelftest(Subcommand& parent, const Registry& registry);
void AddVerify(Subcommand& parent, const Registry& registry);
void AddInspection(Subcommand& parent, const Registry& registry);
void AddDiff(Subcommand& parent, const Registry& registry);
void AddReport(Subcommand& parent, const Registry& registry);
void AddRewriting(Subcommand& parent, const Registry& registry);
void AddContent(Subcommand& parent, const Registry& registry);
void AddImport(Subcommand& parent);
void AddExport(Subcommand& parent, const Registry& registry);
void AddKeys(Subcommand& parent);

}  // namespace phalanx
