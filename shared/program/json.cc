#include "program/json.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

namespace phalanx {
namespace {

// A SAX pass that finds syntax errors and enforces the limits before any tree is built. Copying and
// printing a tree recurse, and an ordered object takes quadratic time in its members to build.
class JsonChecker final : public nlohmann::json_sax<Json> {
 public:
  static constexpr size_t kMaxDepth = 64;
  static constexpr size_t kMaxMembers = 1024;

  const std::string& error() const { return error_; }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return Enter(); }
  bool end_object() override { return Leave(); }
  bool start_array(size_t /*size*/) override { return Enter(); }
  bool end_array() override { return Leave(); }

  bool key(std::string& /*name*/) override {
    return ++members_.back() <= kMaxMembers ||
           Fail("a JSON object passes the limit of 1024 members");
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's text starts with its own error number and a line, which is the caller's to say.
    const std::string_view what = error.what();
    const size_t column = what.find("column ");
    const size_t start = column != std::string_view::npos ? column : what.find("] ") + 2;
    return Fail("not valid JSON: " + std::string(what.substr(start, 160)));
  }

 private:
  bool Enter() {
    members_.push_back(0);
    return members_.size() <= kMaxDepth || Fail("the JSON is nested more than 64 deep");
  }

  bool Leave() {
    members_.pop_back();
    return true;
  }

  bool Fail(std::string error) {
    error_ = std::move(error);
    return false;
  }

  std::vector<size_t> members_;  // The count so far at each open level.
  std::string error_;
};

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text) {
  JsonChecker checker;
  if (!Json::sax_parse(text, &checker)) return BadInput(checker.error());
  return Json::parse(text);
}

std::string DumpJson(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const Json* FindMember(const Json& json, std::string_view key) {
  const auto member = json.find(std::string(key));
  return member != json.end() && !member->is_null() ? &*member : nullptr;
}

double Rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace phalanx
