#include "server/http.h"

#include <nlohmann/json.hpp>

namespace phalanx {

HttpResponse HttpResponse::Of(const Json& json) { return {200, DumpJson(json) + "\n"}; }

HttpResponse HttpResponse::Done() { return Of({{"ok", true}}); }

HttpResponse HttpResponse::Error(int status, const std::string& message) {
  return {status, DumpJson({{"error", message}}) + "\n"};
}

HttpResponse HttpResponse::Error(const absl::Status& failure) {
  return Error(absl::IsPermissionDenied(failure)    ? 403
               : absl::IsResourceExhausted(failure) ? 409
               : absl::IsInvalidArgument(failure)   ? 400
                                                    : 500,
               Message(failure));
}

}  // namespace phalanx
