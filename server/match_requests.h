#pragma once

#include <string>

#include "server/served_match.h"

namespace phalanx {

// Answers map, pause, resume, kick and checkpoint.
HttpResponse HandleMatchRequest(ServedMatch& match, const std::string& name, const Json& body);

}  // namespace phalanx
