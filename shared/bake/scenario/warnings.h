#pragma once

#include "bake/bind/binder.h"
#include "bake/scenario/content.h"
#include "sim/content/pack.h"
#include "sim/core/rules.h"

// Finds what bakes without an error, but is seldom what a designer meant.

namespace phalanx {

// Files in the content's folders that look like tables, and that nothing has read. `tables` has
// those of every rules version.
void WarnOfIgnoredFiles(const Content& content, const ColumnList& tables, uint32_t rules,
                        Diagnostics& diagnostics);

// Teams whose names are one slip apart.
void WarnOfSimilarTeams(const SourceNode& scenario, Diagnostics& diagnostics);

// Units of a checked pack whose models are far wider than their bodies.
void WarnOfWideModels(const Pack& pack, const ModelLibrary& models,
                      std::span<const std::string> model_of_unit, const Binder& binder,
                      Diagnostics& diagnostics);

// Units of a checked pack that can never pay for one of their skills.
void WarnOfUnaffordableSkills(const Pack& pack, const Binder& binder, Diagnostics& diagnostics);

// Skills of a checked pack that lose an effect to a buff's `becomes`.
void WarnOfLostEffects(const Pack& pack, const Rules& rules, const Binder& binder,
                       Diagnostics& diagnostics);

}  // namespace phalanx
