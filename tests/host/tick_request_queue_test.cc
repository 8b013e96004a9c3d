// An HTTP request that the tick's thread has handled gets its answer only once its effect will
// last.

#include "server/tick_request_queue.h"

#include <gtest/gtest.h>

#include <future>
#include <string>
#include <thread>

namespace phalanx {
namespace {

// A request that has been handled, and waits to be stored.
struct UnstoredRequest {
  UnstoredRequest() {
    answer = std::async(std::launch::async, [this] { return queue.Submit("pause", {}); });
    bool is_handled = false;
    const auto handle = [&is_handled](const std::string& /*name*/, const Json& /*body*/) {
      is_handled = true;
      return HttpResponse::Done();
    };
    const auto barrier = [this](const std::string& /*name*/) {
      return [this] { return is_stored; };
    };
    while (!is_handled) {
      queue.AnswerAll(handle, barrier, NetTime{});
      std::this_thread::yield();
    }
  }

  bool is_stored = false;
  TickRequestQueue queue;
  std::future<HttpResponse> answer;
};

TEST(TickRequestQueue, ARequestThatIsNotStoredWhenItsMatchClosesGets503) {
  UnstoredRequest request;
  request.queue.AnswerHandled();
  EXPECT_EQ(request.answer.get().status, 503);
}

TEST(TickRequestQueue, ARequestThatIsNotStoredWhenTheServerStopsGets503) {
  UnstoredRequest request;
  request.queue.Close();
  EXPECT_EQ(request.answer.get().status, 503);
}

TEST(TickRequestQueue, ARequestThatIsStoredAtTheLastMomentGetsItsOwnAnswer) {
  UnstoredRequest request;
  request.is_stored = true;
  request.queue.Close();
  const HttpResponse response = request.answer.get();
  EXPECT_EQ(response.status, 200);
  EXPECT_EQ(response.body, HttpResponse::Done().body);
}

}  // namespace
}  // namespace phalanx
