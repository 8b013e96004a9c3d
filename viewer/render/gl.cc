#include "viewer/render/gl.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "io/file.h"
#include "viewer/render/shader_text.h"

namespace phalanx::viewer {
namespace {

constexpr std::array kSamplerNames = {"u_colour", "u_animation", "u_team_mask", "u_shadow", "u_fog",
                                      "u_noise",  "u_wear",      "u_heights",   "u_paint"};

std::string ShaderSource(const std::string& name) {
  const char* folder = std::getenv("PHALANX_SHADERS");
  if (folder == nullptr) return std::string(ShaderText(name));
  const auto bytes = ReadFile(std::string(folder) + "/" + name + ".glsl", 1 << 20);
  if (!bytes.ok()) throw GraphicsError(Message(bytes.status()));
  return {bytes->begin(), bytes->end()};
}

// The format and the type of the pixels that fill a texture.
std::pair<GLenum, GLenum> PixelsOf(GLenum format) {
  switch (format) {
    case GL_R8:
      return {GL_RED, GL_UNSIGNED_BYTE};
    case GL_R32F:
      return {GL_RED, GL_FLOAT};
    case GL_RGBA16UI:
      return {GL_RGBA_INTEGER, GL_UNSIGNED_SHORT};
    case GL_DEPTH_COMPONENT24:
      return {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};
    default:
      return {GL_RGBA, GL_UNSIGNED_BYTE};
  }
}

void CheckSize(Extent size, GLenum limit_name) {
  const int limit = GlLimit(limit_name);
  if (std::max(size.width, size.height) <= limit) return;
  throw GraphicsError("a picture of " + std::to_string(size.width) + "x" +
                      std::to_string(size.height) + " is past the limit of " +
                      std::to_string(limit) + " a side on " + RendererName());
}

}  // namespace

int GlLimit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

std::string RendererName() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

void BindTexture(Sampler sampler, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(sampler));
  glBindTexture(GL_TEXTURE_2D, texture);
}

GlTexture MakeTexture(GLenum format, Extent size, const void* pixels, GLint filter, GLint wrap) {
  CheckSize(size, GL_MAX_TEXTURE_SIZE);
  GlTexture texture;
  BindTexture(Sampler::kColour, *texture);
  const auto [layout, type] = PixelsOf(format);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0, layout,
               type, pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? filter : GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  if (filter != GL_LINEAR && filter != GL_NEAREST) glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

void SetAttribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset,
                  GLuint divisor) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, count, type, type != GL_FLOAT, static_cast<GLsizei>(stride),
                        BufferOffset(offset));
  glVertexAttribDivisor(location, divisor);
}

GlProgram::GlProgram(const std::string& name, const std::string& variant,
                     const char* captured_output)
    : name_(glCreateProgram()) {
  const std::string body =
      "\n#define " + variant + "\n" + ShaderSource("common") + "#line 1\n" + ShaderSource(name);
  std::string log;
  std::array<char, 2048> words{};
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const std::array parts = {"#version 300 es\n#define ",
                              stage == GL_VERTEX_SHADER ? "VERTEX" : "FRAGMENT", body.c_str()};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, parts.size(), parts.data(), nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, words.size(), nullptr, words.data());
    log += words.data();
    glAttachShader(name_, shader);
    glDeleteShader(shader);
  }
  if (captured_output != nullptr)
    glTransformFeedbackVaryings(name_, 1, &captured_output, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(name_);
  GLint linked = 0;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == 0) {
    glGetProgramInfoLog(name_, words.size(), nullptr, words.data());
    throw GraphicsError(RendererName() + " cannot build the shader " + name + ": " + log +
                        words.data());
  }
  Use();
  for (size_t unit = 0; unit < kSamplerNames.size(); ++unit)
    glUniform1i((*this)[kSamplerNames[unit]], static_cast<GLint>(unit));
}

RenderTarget::RenderTarget(Extent size, int textures, int samples) : size_(size) {
  CheckSize(size, GL_MAX_RENDERBUFFER_SIZE);
  glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
  const auto attach = [&](const GlRenderbuffer& buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, *buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *buffer);
  };
  attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  if (samples > 0) attach(samples_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  constexpr std::array<GLenum, 2> kOutputs = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  for (int i = 0; i < textures && samples == 0; ++i) {
    textures_.push_back(MakeTexture(GL_RGBA8, size, nullptr));
    glFramebufferTexture2D(GL_FRAMEBUFFER, kOutputs.at(i), GL_TEXTURE_2D, *textures_.back(), 0);
  }
  glDrawBuffers(textures, kOutputs.data());
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw GraphicsError(RendererName() + " cannot make a framebuffer of this size");
}

void RenderTarget::Bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
  glViewport(0, 0, size_.width, size_.height);
}

std::vector<uint8_t> RenderTarget::Read() const {
  const std::ptrdiff_t line = std::ptrdiff_t{size_.width} * 4;
  std::vector<uint8_t> pixels(line * size_.height);
  glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
  glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  for (int y = 0; y < size_.height / 2; ++y) {
    const auto top = pixels.begin() + y * line;
    std::swap_ranges(top, top + line, pixels.end() - (y + 1) * line);
  }
  return pixels;
}

}  // namespace phalanx::viewer
