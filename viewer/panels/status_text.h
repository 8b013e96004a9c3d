#pragma once

#include <string>
#include <string_view>

#include "viewer/play/session.h"

// What the panels say of the match, in words that claim no more than the client knows.

namespace phalanx::viewer {

// Why the battle is not running, or how it ended. It is empty while the battle runs.
std::string Headline(Session& session, std::string_view language);

// How much of the art has come. It is empty unless a match is being played without some of it.
std::string ArtProgress(const SessionStatus& status, std::string_view language);

// How many of a team's agents live.
struct TeamStrength {
  uint32_t known = 0;
  bool is_exact = true;  // Otherwise fog, or the edge of a stream's view, may hide more.

  // "120" if it is exact. Otherwise "120+", or "?" if none is known.
  std::string ToString() const;
};
TeamStrength StrengthOf(const Session& session, size_t team);

}  // namespace phalanx::viewer
