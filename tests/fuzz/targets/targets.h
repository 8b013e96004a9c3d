#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "tests/fuzz/targets/input.h"

namespace phalanx::fuzz {

// A target takes any bytes past the seals and checksums, which a fuzzer cannot guess, and then uses
// whatever the parser accepts.
struct Target {
  std::string_view name;
  bool (*run)(View input);        // Whether all of it was accepted.
  std::vector<Bytes> (*seeds)();  // Sound inputs to start from.
  std::vector<Bytes> (*extremes)() = [] { return std::vector<Bytes>(); };  // Others, worth a try.
};

bool FeedDatagrams(View input), FeedHost(View input), FeedClient(View input),
    FeedDeltas(View input), FeedSnapshot(View input), FeedPack(View input), FeedReplay(View input),
    FeedTables(View input), FeedScript(View input), FeedMap(View input), FeedModel(View input),
    FeedHttp(View input), FeedBody(View input), FeedAgones(View input), FeedLedger(View input),
    FeedStandby(View input), FeedOrigin(View input);
std::vector<Bytes> DatagramSeeds(), HostSeeds(), ClientSeeds(), DeltaSeeds(), SnapshotSeeds(),
    PackSeeds(), ReplaySeeds(), TableSeeds(), ScriptSeeds(), MapSeeds(), ModelSeeds(), HttpSeeds(),
    BodySeeds(), AgonesSeeds(), LedgerSeeds(), StandbySeeds(), OriginSeeds();
std::vector<Bytes> SnapshotExtremes(), PackExtremes();

inline constexpr std::array kTargets = {
    Target{"datagrams", FeedDatagrams, DatagramSeeds},
    Target{"host", FeedHost, HostSeeds},
    Target{"client", FeedClient, ClientSeeds},
    Target{"deltas", FeedDeltas, DeltaSeeds},
    Target{"snapshots", FeedSnapshot, SnapshotSeeds, SnapshotExtremes},
    Target{"packs", FeedPack, PackSeeds, PackExtremes},
    Target{"replays", FeedReplay, ReplaySeeds},
    Target{"tables", FeedTables, TableSeeds},
    Target{"scripts", FeedScript, ScriptSeeds},
    Target{"maps", FeedMap, MapSeeds},
    Target{"models", FeedModel, ModelSeeds},
    Target{"http", FeedHttp, HttpSeeds},
    Target{"bodies", FeedBody, BodySeeds},
    Target{"agones", FeedAgones, AgonesSeeds},
    Target{"ledgers", FeedLedger, LedgerSeeds},
    Target{"standby", FeedStandby, StandbySeeds},
    Target{"origin", FeedOrigin, OriginSeeds},
};

}  // namespace phalanx::fuzz
