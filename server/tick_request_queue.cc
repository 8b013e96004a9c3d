#include "server/tick_request_queue.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace phalanx {
namespace {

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

void TickRequestQueue::AnswerAll(const Handler& handler) {
  std::unique_lock lock(mutex_);
  std::vector<Request> tick_requests = std::exchange(waiting_, {});
  lock.unlock();
  for (Request& request : tick_requests)
    request.answer.set_value(handler(request.name, request.body));
}

void TickRequestQueue::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (Request& request : std::exchange(waiting_, {})) request.answer.set_value(Stopping());
}

}  // namespace phalanx
