// The C interface's structs as dictionaries, whose keys are the members' names. PHALANX_NONE
// becomes -1, and a point becomes a Vector3 in Godot's axes.

#ifndef PHALANX_GODOT_RECORDS_H_
#define PHALANX_GODOT_RECORDS_H_

#include <phalanx/client.h>

#include "variant.h"

Variant Index(uint32_t value);
Variant Doubles(const double* values, uint32_t count);

// Each takes a pointer to the struct of its name.
Variant ActionRecord(const void* item);
Variant AgentRecord(const void* item);
Variant BannerRecord(const void* item);
Variant BuffRecord(const void* item);
Variant CueRecord(const void* item);
Variant EventRecord(const void* item);
Variant FigureRecord(const void* item);
Variant FrameRecord(const void* item);
Variant GateRecord(const void* item);
Variant HeroRecord(const void* item);
Variant HostStandingRecord(const void* item);
Variant InstanceRecord(const void* item);
Variant MapRecord(const void* item);
Variant MarkerRecord(const void* item);
Variant MatchRecord(const void* item);
Variant PlayerRecord(const void* item);
Variant ReplayStandingRecord(const void* item);
Variant SquadRecord(const void* item);
Variant StandingRecord(const void* item);
Variant StructureRecord(const void* item);
Variant TeamRecord(const void* item);

#endif  // PHALANX_GODOT_RECORDS_H_
