#pragma once

#include <string_view>

namespace phalanx::viewer {

// The file shaders/NAME.glsl, as it was at the build.
std::string_view ShaderText(std::string_view name);

}  // namespace phalanx::viewer
