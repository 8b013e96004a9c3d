#pragma once

#include <string>

#include "server/hosted_match.h"
#include "server/http.h"

namespace phalanx {

// Answers map, pause, resume, kick and checkpoint.
HttpResponse HandleMatchRequest(HostedMatch& match, const std::string& name, const Json& body);

}  // namespace phalanx
