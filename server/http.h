#pragma once

#include <string>

#include "io/status.h"
#include "program/json.h"

namespace phalanx {

struct HttpRequest {
  std::string method;
  std::string path;
  std::string body;
  // Headers; empty if absent.
  std::string host;
  std::string origin;
  std::string authorization;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  const char* type = "application/json";

  static HttpResponse Of(const Json& json) { return {200, json.Dump() + "\n"}; }
  static HttpResponse Done() { return Of(Json().Set("ok", true)); }
  static HttpResponse Error(int status, const std::string& message) {
    return {status, Json().Set("error", message).Dump() + "\n"};
  }
  static HttpResponse Error(const absl::Status& failure) {
    return Error(absl::IsPermissionDenied(failure)    ? 403
                 : absl::IsResourceExhausted(failure) ? 409
                 : absl::IsInvalidArgument(failure)   ? 400
                                                      : 500,
                 Message(failure));
  }
};

}  // namespace phalanx
