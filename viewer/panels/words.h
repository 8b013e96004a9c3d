#pragma once

#include <string>
#include <string_view>

namespace phalanx {
class Art;
}  // namespace phalanx

namespace phalanx::viewer {

// The viewer's own words, which it needs before any pack has come. Their keys are the English.
const char* OwnWords(const char* english, std::string_view language);

// Every character of those, for the font.
std::string AllOwnWords();

// A row's name, such as that of the unit "archer". With no translation it is the name itself.
std::string NameIn(const Art& art, std::string_view language, std::string_view table,
                   std::string_view name);

}  // namespace phalanx::viewer
