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
class Errands {
 public:
  using Handler = std::function<HttpResponse(const std::string& name, const Json& body)>;

  // Waits for the answer.
  HttpResponse Ask(std::string name, Json body);

  void AnswerAll(const Handler& handler);

  // Refuses those that wait and all that come.
  void Close();

 private:
  struct Errand {
    std::string name;
    Json body;
    std::promise<HttpResponse> answer;
  };

  std::mutex mutex_;
  std::vector<Errand> waiting_;
  bool closed_ = false;
};

}  // namespace phalanx
