#pragma once

#include <string_view>

namespace phalanx {

// GET /. It holds no data: its script asks the routes, with the admin token if it is given one.
extern const std::string_view kStatusPage;

}  // namespace phalanx
