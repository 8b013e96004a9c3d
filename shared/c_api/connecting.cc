#include "c_api/handle.h"

namespace phalanx::c_api {
namespace {

uint32_t StateOf(const Client& client) {
  switch (client.state()) {
    case ClientState::kConnecting:
      return PHALANX_CONNECTING;
    case ClientState::kLoading:
      return PHALANX_LOADING;
    case ClientState::kPlaying:
      return PHALANX_PLAYING;
    case ClientState::kFinished:
      return PHALANX_FINISHED;
    case ClientState::kClosed:
    case ClientState::kFailed:
      break;
  }
  return PHALANX_FAILED;
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

uint32_t phalanx_api_version() { return PHALANX_API_VERSION; }

const char* phalanx_last_error() { return LastError(); }

phalanx_status phalanx_create(const phalanx_options* options, phalanx_client** client) {
  return Guard([&] {
    NonNull(client, "the place for the client");
    *client = new phalanx_client(CopyIn(options, "the options"));
  });
}

phalanx_status phalanx_destroy(phalanx_client* client) {
  const phalanx_status status =
      WithClient(client, [](Handle& handle) { handle.client.Close(SteadyUnixTime()); });
  if (status != PHALANX_OK && status != PHALANX_ERROR_INTERNAL) return status;
  delete client;
  return PHALANX_OK;
}

phalanx_status phalanx_poll(phalanx_client* client) {
  return WithClient(client, [](Handle& handle) { handle.Poll(); });
}

phalanx_status phalanx_get_standing(phalanx_client* client, phalanx_standing* standing) {
  return WithClient(client, [&](Handle& handle) {
    const Client& own = handle.client;
    const Prediction* prediction = own.prediction();
    OutStruct(standing, "the standing")
        .Write({.state = StateOf(own),
                .error = handle.KeepString(handle.error()),
                .lockstep = own.role().lockstep,
                .slot = IndexOrNone(own.role().slot),
                .team = IndexOrNone(own.role().team),
                .winner = own.state() == ClientState::kFinished ? IndexOrNone(own.result()->winner)
                                                                : PHALANX_NONE,
                .tick = own.tick().count,
                .tick_rate = own.pack() != nullptr
                                 ? static_cast<uint32_t>(own.pack()->rate().per_second)
                                 : 0,
                .art_missing = (handle.options.flags & PHALANX_NO_ART) == 0
                                   ? static_cast<uint32_t>(own.art_packs_missing())
                                   : 0,
                .round_trip = std::chrono::duration<float>(own.round_trip()).count(),
                .bytes_received = own.counts().bytes_received,
                .hashes_checked = own.counts().hashes_checked,
                .desyncs = own.counts().desyncs,
                .corrections = prediction != nullptr ? prediction->counts().corrections : 0});
  });
}

phalanx_status phalanx_get_events(phalanx_client* client, phalanx_list* events) {
  return WithClient(client,
                    [&](Handle& handle) { OutList<phalanx_event>(events).Write(handle.events()); });
}
