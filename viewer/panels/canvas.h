#pragma once

#include <imgui.h>

#include <string>

#include "viewer/play/input.h"
#include "viewer/render/gl.h"

namespace phalanx {
class Art;
}

namespace phalanx::viewer {

// Dear ImGui's context, fonts and style, and the drawing of its triangles. It takes the viewer's
// Input and not a window's, so panels also appear in screenshots.
class Canvas {
 public:
  Canvas();
  Canvas(const Canvas&) = delete;
  ~Canvas() { ImGui::DestroyContext(); }

  // The art's languages and the players' text say which characters the fonts need.
  void Begin(const Input& input, Extent size, float seconds, const Art& art,
             const std::string& players_text);
  void End(GLuint framebuffer);

  // Pixels for each unit of a layout that is 720 high.
  float scale() const { return scale_; }
  ImFont* small() const { return ImGui::GetIO().Fonts->Fonts[1]; }
  ImFont* large() const { return ImGui::GetIO().Fonts->Fonts[2]; }

  static ImTextureID IdOf(GLuint texture);

 private:
  void BuildFonts(const Art& art);
  void SetStyle() const;

  GlProgram program_{"panel"};
  GlVertexArray array_;
  GlBuffer vertices_;
  GlBuffer indices_;
  GlTexture glyphs_;
  float scale_ = 0;
  size_t languages_ = 0;
  ImFontGlyphRangesBuilder players_letters_;  // All so far, and those that every font has.
};

}  // namespace phalanx::viewer
