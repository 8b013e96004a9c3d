#include "c_api/handle.h"

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

uint32_t phalanx_api_version() { return PHALANX_API_VERSION; }

const char* phalanx_last_error() { return LastError(); }

phalanx_status phalanx_create(const phalanx_options* options, phalanx_client** client) {
  return Guard([&] {
    NonNull(client, "the place for the client");
    *client = new phalanx_client(CopyIn(options, "the options"), [](const FeedContext& context) {
      return std::make_unique<MatchFeed>(context, nullptr);
    });
  });
}

phalanx_status phalanx_give_token(phalanx_client* client, const uint8_t* token) {
  return WithClient(client, [&](Handle& handle) {
    NonNull(token, "the token");
    handle.match().GiveToken({token, token + PHALANX_TOKEN_BYTES});
  });
}

phalanx_status phalanx_refuse_token(phalanx_client* client, const char* reason) {
  return WithClient(client, [&](Handle& handle) {
    const std::string cause = NonNull(reason, "the reason");
    handle.match().GiveUp(cause.empty() ? "the game refused it a token" : cause);
  });
}

phalanx_status phalanx_destroy(phalanx_client* client) {
  const phalanx_status status = WithClient(client, [](Handle& handle) { handle.feed->Close(); });
  if (status != PHALANX_OK && status != PHALANX_ERROR_INTERNAL) return status;
  delete client;
  return PHALANX_OK;
}

phalanx_status phalanx_poll(phalanx_client* client) {
  return WithClient(client, [](Handle& handle) { handle.Poll(); });
}

phalanx_status phalanx_get_standing(phalanx_client* client, phalanx_standing* standing) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(standing, "the standing");
    phalanx_standing out = handle.feed->Standing();
    out.error = handle.KeepString(handle.feed->error());
    answer.Write(out);
  });
}

phalanx_status phalanx_get_events(phalanx_client* client, phalanx_list* events) {
  return WithClient(client, [&](Handle& handle) {
    OutList<phalanx_event>(events).Write(handle.events.events());
  });
}
