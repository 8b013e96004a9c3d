#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace phalanx {
class Art;
}  // namespace phalanx

namespace phalanx::viewer {

// Translates one of the viewer's own strings, which it needs before any pack has come. The key is
// the English text.
const char* UiString(const char* english, std::string_view language);

// All of those strings, so that the font can include their characters.
std::string AllUiStrings();

// A row's name, such as that of the unit "archer". With no translation it is the name itself.
std::string NameIn(const Art& art, std::string_view language, std::string_view table,
                   std::string_view name);

// A count with commas between its thousands.
std::string Thousands(uint32_t number);

}  // namespace phalanx::viewer
