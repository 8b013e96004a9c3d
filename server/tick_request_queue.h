#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "server/http.h"

namespace phalanx {

// Carries the requests that touch the match from the HTTP threads to the tick's thread, which
// answers them between ticks.
class TickRequestQueue {
 public:
  using Handler = std::function<HttpResponse(const std::string& name, const Json& body)>;

  // Queues a request, and blocks until the tick's thread has answered it.
  HttpResponse Submit(std::string name, Json body);

  void AnswerAll(const Handler& handler);

  // Refuses the waiting requests and all later ones.
  void Close();

 private:
  struct Request {
    std::string name;
    Json body;
    std::promise<HttpResponse> answer;
  };

  std::mutex mutex_;
  std::vector<Request> waiting_;
  bool closed_ = false;
};

}  // namespace phalanx
