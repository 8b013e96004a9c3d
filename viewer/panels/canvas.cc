#include "viewer/panels/canvas.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <filesystem>

#include "assets/art.h"
#include "viewer/panels/ui_strings.h"

namespace phalanx::viewer {
namespace {

// Those with Chinese come first.
constexpr std::array kFontFiles = {"/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
                                   "/usr/share/fonts/wenquanyi/wqy-microhei/wqy-microhei.ttc",
                                   "/usr/share/fonts/wqy-microhei-fonts/wqy-microhei.ttc",
                                   "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                                   "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"};

}  // namespace

Canvas::Canvas() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  players_letters_.AddRanges(ImGui::GetIO().Fonts->GetGlyphRangesDefault());
  glBindVertexArray(*array_);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, *indices_);
  glBindBuffer(GL_ARRAY_BUFFER, *vertices_);
  SetAttribute(0, 2, GL_FLOAT, sizeof(ImDrawVert), offsetof(ImDrawVert, pos));
  SetAttribute(1, 2, GL_FLOAT, sizeof(ImDrawVert), offsetof(ImDrawVert, uv));
  SetAttribute(2, 4, GL_UNSIGNED_BYTE, sizeof(ImDrawVert), offsetof(ImDrawVert, col));
}

// The type is a pointer in some versions and an integer in others.
ImTextureID Canvas::IdOf(GLuint texture) {
  ImTextureID id{};
  std::memcpy(static_cast<void*>(&id), &texture, sizeof texture);
  return id;
}

void Canvas::BuildFonts(const Art& art) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontGlyphRangesBuilder wanted = players_letters_;
  wanted.AddText(AllUiStrings().c_str());
  for (const auto& [name, table] : art.languages())
    wanted.AddText(std::string(table.AllText()).c_str());
  ImVector<ImWchar> ranges;
  wanted.BuildRanges(&ranges);

  const auto file = std::ranges::find_if(kFontFiles, [](const char* path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
  });
  for (const float size : {18.F, 14.F, 28.F}) {
    ImFontConfig config;
    config.SizePixels = std::round(size * scale_);
    config.OversampleH = 2;
    if (file == kFontFiles.end()) {
      atlas.AddFontDefault(&config);
    } else {
      atlas.AddFontFromFileTTF(*file, config.SizePixels, &config, ranges.Data);
    }
  }
  uint8_t* cover = nullptr;
  Extent size;
  atlas.GetTexDataAsAlpha8(&cover, &size.width, &size.height);
  glyphs_ = MakeTexture(GL_R8, size, cover);
  for (const GLenum channel : {GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A})
    glTexParameteri(GL_TEXTURE_2D, channel, GL_RED);
  atlas.SetTexID(IdOf(*glyphs_));
}

void Canvas::SetStyle() const {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.WindowRounding = 7;
  style.FrameRounding = style.GrabRounding = 4;
  style.WindowPadding = {10, 10};
  style.FramePadding = {8, 4};
  style.ScaleAllSizes(scale_);
  style.WindowMinSize = {1, 1};
  ImVec4* colours = style.Colors;
  colours[ImGuiCol_Text] = {0.95F, 0.93F, 0.87F, 1};
  colours[ImGuiCol_WindowBg] = {0.06F, 0.07F, 0.09F, 0.86F};
  colours[ImGuiCol_Border] = colours[ImGuiCol_Separator] = {0.85F, 0.72F, 0.42F, 0.4F};
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Header})
    colours[part] = {0.2F, 0.22F, 0.28F, 0.8F};
  for (const ImGuiCol part : {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered,
                              ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive})
    colours[part] = {0.36F, 0.33F, 0.27F, 0.9F};
  for (const ImGuiCol part : {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_CheckMark,
                              ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines})
    colours[part] = {0.9F, 0.74F, 0.36F, 1};
}

void Canvas::Begin(const Input& input, Extent size, float seconds, const Art& art,
                   const std::string& players_text) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  const float fit = std::min(io.DisplaySize.x / 1280, io.DisplaySize.y / 720);
  const float scale = std::clamp(std::floor(fit * 8) / 8, 0.5F, 3.F);
  const ImVector<ImU32> had = players_letters_.UsedChars;
  players_letters_.AddText(players_text.c_str());
  if (scale != scale_ || languages_ != art.languages().size() ||
      !std::ranges::equal(had, players_letters_.UsedChars)) {
    scale_ = scale;
    languages_ = art.languages().size();
    BuildFonts(art);
    SetStyle();
  }
  io.DeltaTime = std::max(seconds, 0.001F);
  io.MousePos = {input.mouse.x, input.mouse.y};
  std::ranges::copy(input.buttons, std::begin(io.MouseDown));
  io.MouseWheel = input.wheel;
  ImGui::NewFrame();
}

void Canvas::End(GLuint framebuffer) {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  const auto pixels = [](float value) { return static_cast<GLint>(value); };
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, pixels(data.DisplaySize.x), pixels(data.DisplaySize.y));
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  program_.Use();
  glUniform2f(program_["u_size"], data.DisplaySize.x, data.DisplaySize.y);
  glBindVertexArray(*array_);
  glBindBuffer(GL_ARRAY_BUFFER, *vertices_);
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data,
                 GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data,
                 GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      if (clip.z <= clip.x || clip.w <= clip.y) continue;
      glScissor(pixels(clip.x), pixels(data.DisplaySize.y - clip.w), pixels(clip.z - clip.x),
                pixels(clip.w - clip.y));
      const ImTextureID id = command.GetTexID();
      GLuint texture = 0;
      std::memcpy(&texture, static_cast<const void*>(&id), sizeof texture);
      BindTexture(Sampler::kColour, texture);
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                     sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                     BufferOffset(command.IdxOffset * sizeof(ImDrawIdx)));
    }
  }
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace phalanx::viewer
