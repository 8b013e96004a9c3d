#include "server/errands.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace phalanx {
namespace {

HttpResponse Stopping() { return HttpResponse::Error(503, "the server is stopping"); }

}  // namespace

HttpResponse Errands::Ask(std::string name, Json body) {
  std::unique_lock lock(mutex_);
  if (closed_) return Stopping();
  waiting_.push_back({std::move(name), std::move(body)});
  std::future<HttpResponse> answer = waiting_.back().answer.get_future();
  lock.unlock();
  return answer.get();
}

void Errands::AnswerAll(const Handler& handler) {
  std::unique_lock lock(mutex_);
  std::vector<Errand> errands = std::exchange(waiting_, {});
  lock.unlock();
  for (Errand& errand : errands) errand.answer.set_value(handler(errand.name, errand.body));
}

void Errands::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (Errand& errand : std::exchange(waiting_, {})) errand.answer.set_value(Stopping());
}

}  // namespace phalanx
