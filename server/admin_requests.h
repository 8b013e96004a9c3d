#pragma once

#include "server/match_runner.h"

namespace phalanx {

// Carries out the requests that wait for the tick's thread: the admin routes, the map, and the
// commit of a join. Each is answered once its effect would outlast a crash or a failover.
void AnswerAdminRequests(ServerProcess& process, MatchRunner& runner, NetTime now);

}  // namespace phalanx
