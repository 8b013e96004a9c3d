#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "stream/squad_banners.h"
#include "stream/squad_summary.h"

// The SquadReport message, which tells a streamed client of squads once a second.

namespace phalanx {

namespace wire {
struct SquadReport;
}

// The banners that one team sees, shared by all of its streamed clients.
class TeamBanners {
 public:
  struct Entry {
    SquadBanner banner;  // Its id is an alias, given as the squad comes into sight.
    uint16_t slot = 0;   // The player slot that commands it. This is never sent.
  };

  // The entries at the capture's tick. They are collected at most once a tick.
  std::span<const Entry> At(const WorldCapture& world, std::optional<uint8_t> team);

 private:
  Tick tick_ = Tick::Never();
  std::vector<Entry> entries_;
  std::unordered_map<uint32_t, uint32_t> alias_by_squad_;
  uint32_t next_alias_ = 0;
};

// Whom a SquadReport is for.
struct ReportReader {
  std::optional<uint16_t> slot;
  std::optional<uint8_t> team;
  uint32_t protocol = 1;
  Vec2 centre;  // The circle of its camera.
  Fixed radius;
  size_t banner_bytes = 0;  // With more banners than fit, it gets those nearest to the centre.
  // From protocol 2: if it has more squads of its own than this, it gets only those in view.
  size_t most_squads = SIZE_MAX;
};

// The reader's own squads and, from protocol 2, their statuses and the banners of others in view.
std::vector<uint8_t> WriteSquadReport(const WorldCapture& world, const ReportReader& reader,
                                      TeamBanners& banners);

struct ReceivedSquads {
  std::vector<SquadSummary> own;
  std::vector<SquadBanner> banners;  // Of its own and of others; none under protocol 1.
};

// Nothing if the message is malformed. Units and centres are not checked against the pack. A
// partial report is merged into the own squads that were `known`.
std::optional<ReceivedSquads> ReadSquadReport(const wire::SquadReport& report,
                                              std::span<const SquadSummary> known = {});

}  // namespace phalanx
