#include "server/tick_request_queue.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace phalanx {
namespace {

constexpr NetTime kPatience = std::chrono::seconds(10);

HttpResponse Stopping() { return HttpResponse::Error(503, "the server is stopping"); }

}  // namespace

HttpResponse TickRequestQueue::Submit(std::string name, Json body) {
  std::unique_lock lock(mutex_);
  if (closed_) return Stopping();
  waiting_.push_back({std::move(name), std::move(body)});
  std::future<HttpResponse> answer = waiting_.back().answer.get_future();
  lock.unlock();
  return answer.get();
}

void TickRequestQueue::AnswerAll(const Handler& handler, const Barrier& barrier, NetTime now) {
  std::unique_lock lock(mutex_);
  std::vector<Request> tick_requests = std::exchange(waiting_, {});
  lock.unlock();
  for (Request& request : tick_requests) {
    HttpResponse response = handler(request.name, request.body);
    handled_.push_back(
        {std::move(request.answer), std::move(response), barrier(request.name), now + kPatience});
  }
  for (Handled& handled : std::exchange(handled_, {})) {
    if (handled.is_durable()) {
      handled.answer.set_value(std::move(handled.response));
    } else if (now >= handled.deadline) {
      handled.answer.set_value(HttpResponse::Error(503, "it is done, but not yet on the disk"));
    } else {
      handled_.push_back(std::move(handled));
    }
  }
}

void TickRequestQueue::AnswerHandled() {
  for (Handled& handled : std::exchange(handled_, {})) {
    handled.answer.set_value(
        handled.is_durable()
            ? std::move(handled.response)
            : HttpResponse::Error(503,
                                  "the match closed before this was stored, so it may be undone"));
  }
}

void TickRequestQueue::Close() {
  AnswerHandled();
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (Request& request : std::exchange(waiting_, {})) request.answer.set_value(Stopping());
}

}  // namespace phalanx
