#pragma once

#include "tests/protocol/transcript.h"

// Removes from a transcript what may differ between two runs of one protocol. Values are
// overwritten where they lie, so that the layout is still compared.

namespace phalanx::protocol {

// Numbers the random ids, of sessions and of players, in order of mention. So recording a match
// again gives the same file.
Transcript WithoutRandomIds(Transcript transcript);

// Does that, and decompresses packs and snapshots, as their frames depend on the libraries'
// versions. So a pack's hash becomes its number in order of mention. A client's latest rules become
// zero.
Transcript Normalised(Transcript transcript);

// If the message is a Committed, makes it about this session.
Exchange WithSession(Exchange message, uint64_t session);

}  // namespace phalanx::protocol
