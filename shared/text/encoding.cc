#include "text/encoding.h"

#include <absl/strings/str_replace.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <string_view>
#include <system_error>

namespace phalanx {
namespace {

constexpr size_t kMaxDecodedBytes = size_t{512} << 20;

void ThrowIfIcuFailed(UErrorCode status) {
  if (U_FAILURE(status) == 0) return;
  throw std::system_error(std::make_error_code(std::errc::io_error),
                          std::string("ICU failed with ") + u_errorName(status));
}

// The name of the UTF-16 form that ICU finds evidence for, or else "UTF-8". Its guesses at legacy
// encodings are ignored, because a wrong guess would silently change names.
std::string DetectEncoding(const char* bytes, int32_t size) {
  constexpr int32_t kSampleBytes = 64;
  constexpr int32_t kNoEvidence = 10;  // The confidence in UTF-16 that ICU starts from.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes, std::min(size, kSampleBytes), &status);
  ThrowIfIcuFailed(status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (int32_t i = 0; i < count; ++i) {
    std::string name = ucsdet_getName(matches[i], &status);
    if (name.starts_with("UTF-16") && ucsdet_getConfidence(matches[i], &status) > kNoEvidence)
      return name;
  }
  return "UTF-8";
}

}  // namespace

DecodedText DecodeUnicode(std::span<const uint8_t> bytes, IfInvalid if_invalid) {
  if (bytes.empty() || bytes.size() > kMaxDecodedBytes) return {.ok = bytes.empty()};
  const auto* source = reinterpret_cast<const char*>(bytes.data());
  const auto size = static_cast<int32_t>(bytes.size());
  const std::string encoding = DetectEncoding(source, size);

  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (if_invalid == IfInvalid::kStop) {
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  }
  ThrowIfIcuFailed(status);
  std::u16string buffer(bytes.size(), 0);
  const int32_t length =
      ucnv_toUChars(converter.getAlias(), buffer.data(), size, source, size, &status);

  std::u16string_view units(buffer.data(), static_cast<size_t>(length));
  const size_t nul = units.find(u'\0');
  units = units.substr(0, nul);
  while (units.starts_with(u'\uFEFF')) units.remove_prefix(1);
  if (units.ends_with(u'\x1A')) units.remove_suffix(1);  // The end-of-file mark of DOS.
  std::string text;
  icu::UnicodeString(units.data(), static_cast<int32_t>(units.size())).toUTF8String(text);
  // A text-mode write of CRLF on Windows doubles the CR.
  return {.text = absl::StrReplaceAll(
              text, {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}}),
          .ok = U_SUCCESS(status) != 0 && nul == std::u16string_view::npos,
          .was_utf16 = encoding != "UTF-8"};
}

std::string ToNfc(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
  ThrowIfIcuFailed(status);
  std::string composed;
  nfc->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(composed);
  ThrowIfIcuFailed(status);
  return composed;
}

}  // namespace phalanx
