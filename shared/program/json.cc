#include "program/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace phalanx {
namespace {

using Document = nlohmann::ordered_json;

constexpr int kMaxDepth = 64;

Json FromDocument(const Document& document) {
  if (document.is_boolean()) return document.get<bool>();
  if (document.is_number_unsigned()) return document.get<uint64_t>();
  if (document.is_number_integer()) return document.get<int64_t>();
  if (document.is_number_float()) return document.get<double>();
  if (document.is_string()) return document.get<std::string>();
  if (document.is_array()) {
    Json::Array array;
    for (const Document& item : document) array.push_back(FromDocument(item));
    return array;
  }
  if (document.is_object()) {
    Json::Object object;
    for (const auto& item : document.items()) {
      object.emplace_back(item.key(), FromDocument(item.value()));
    }
    return object;
  }
  return {};
}

Document ToDocument(const Json& json) {
  if (const auto* value = json.Get<bool>()) return *value;
  if (const auto* value = json.Get<int64_t>()) return *value;
  if (const auto* value = json.Get<uint64_t>()) return *value;
  if (const auto* value = json.Get<double>()) return *value;
  if (const auto* value = json.Get<std::string>()) return *value;
  Document document;
  if (const auto* array = json.Get<Json::Array>()) {
    document = Document::array();
    for (const Json& item : *array) document.push_back(ToDocument(item));
  } else if (const auto* object = json.Get<Json::Object>()) {
    document = Document::object();
    for (const auto& [key, value] : *object) document[key] = ToDocument(value);
  }
  return document;
}

}  // namespace

absl::StatusOr<Json> Json::Parse(std::string_view text) {
  bool too_deep = false;
  const auto watch_depth = [&too_deep](int depth, Document::parse_event_t, Document&) {
    too_deep = too_deep || depth > kMaxDepth;
    return !too_deep;
  };
  try {
    const Document document = Document::parse(text, watch_depth);
    if (too_deep) return BadInput("the JSON is nested more than 64 deep");
    return FromDocument(document);
  } catch (const Document::exception& error) {
    // The library's text starts with its own error number and a line, which is the caller's to say.
    const std::string_view what = error.what();
    const size_t column = what.find("column ");
    const size_t start = column != std::string_view::npos ? column : what.find("] ") + 2;
    return BadInput("not valid JSON: " + std::string(what.substr(start, 160)));
  }
}

std::string Json::Dump() const {
  return ToDocument(*this).dump(-1, ' ', false, Document::error_handler_t::replace);
}

Json& Json::Set(std::string_view key, Json value) {
  if (Get<Object>() == nullptr) value_ = Object();
  Object& object = std::get<Object>(value_);
  for (auto& [name, member] : object) {
    if (name == key) {
      member = std::move(value);
      return *this;
    }
  }
  object.emplace_back(key, std::move(value));
  return *this;
}

const Json* Json::Find(std::string_view key) const {
  if (const auto* object = Get<Object>()) {
    for (const auto& [name, member] : *object) {
      if (name == key) return &member;
    }
  }
  return nullptr;
}

std::optional<double> Json::Number() const {
  if (const auto* value = Get<int64_t>()) return static_cast<double>(*value);
  if (const auto* value = Get<uint64_t>()) return static_cast<double>(*value);
  if (const auto* value = Get<double>()) return *value;
  return std::nullopt;
}

double Rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace phalanx
