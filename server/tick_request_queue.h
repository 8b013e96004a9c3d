#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "net/datagram.h"
#include "server/http.h"

namespace phalanx {

// Carries the requests that touch the match from the HTTP threads to the tick's thread, which
// answers them between ticks.
class TickRequestQueue {
 public:
  using Handler = std::function<HttpResponse(const std::string& name, const Json& body)>;
  // Gives, for the request that was just handled, a test of whether its effect will last.
  using Barrier = std::function<std::function<bool()>(const std::string& name)>;

  // Queues a request, and blocks until the tick's thread has answered it.
  HttpResponse Submit(std::string name, Json body);

  // Handles the new requests, and answers those whose effect is sure to last. Call it often.
  void AnswerAll(const Handler& handler, const Barrier& barrier, NetTime now);

  // Answers at once all that were handled: with 503 if their effect is not yet sure to last. Call
  // it before anything that their tests read is destroyed. A handler may call it.
  void AnswerHandled();

  // Does that, and refuses the waiting requests and all later ones.
  void Close();

 private:
  struct Request {
    std::string name;
    Json body;
    std::promise<HttpResponse> answer;
  };

  struct Handled {
    std::promise<HttpResponse> answer;
    HttpResponse response;
    std::function<bool()> is_durable;
    NetTime deadline;
  };

  std::vector<Handled> handled_;  // Only the tick's thread uses it.
  std::mutex mutex_;
  std::vector<Request> waiting_;
  bool closed_ = false;
};

}  // namespace phalanx
