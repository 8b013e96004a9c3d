#pragma once

#include <GLES3/gl3.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "viewer/windows/atlas_layout.h"

// Owners of OpenGL objects. The context must be current for as long as one lives.

namespace phalanx::viewer {

// A driver refused a shader or a framebuffer. Only the program's entry catches it.
struct GraphicsError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <auto Generate, auto Delete>
class GlName {
 public:
  GlName() { Generate(1, &name_); }
  GlName(GlName&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  GlName& operator=(GlName&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~GlName() { Delete(1, &name_); }

  GLuint operator*() const { return name_; }

 private:
  GLuint name_ = 0;
};

using GlBuffer = GlName<glGenBuffers, glDeleteBuffers>;
using GlTexture = GlName<glGenTextures, glDeleteTextures>;
using GlVertexArray = GlName<glGenVertexArrays, glDeleteVertexArrays>;
using GlFramebuffer = GlName<glGenFramebuffers, glDeleteFramebuffers>;
using GlRenderbuffer = GlName<glGenRenderbuffers, glDeleteRenderbuffers>;

// Each sampler of the shaders always reads the same unit.
enum class Sampler : uint8_t {
  kColour,
  kAnimation,
  kTeamMask,
  kShadow,
  kFog,
  kNoise,
  kWear,
  kHeights,
  kPaint
};

void BindTexture(Sampler sampler, GLuint texture);

// Leaves it bound to kColour. `pixels` may be null, and a mipmapped filter makes the mipmaps.
GlTexture MakeTexture(GLenum format, Extent size, const void* pixels, GLint filter = GL_LINEAR,
                      GLint wrap = GL_CLAMP_TO_EDGE);

template <class T>
void Fill(GLenum target, const GlBuffer& buffer, const std::vector<T>& items,
          GLenum usage = GL_STATIC_DRAW) {
  glBindBuffer(target, *buffer);
  glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(), usage);
}

// OpenGL takes an offset into a buffer as a pointer.
inline const void* BufferOffset(size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

// Of the bound array buffer. Integers are read as shares of their range.
void SetAttribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset,
                  GLuint divisor = 0);

// shaders/common.glsl and then shaders/NAME.glsl, with VERTEX or FRAGMENT and `variant` defined.
// If PHALANX_SHADERS names a folder, they are read from there.
class GlProgram {
 public:
  explicit GlProgram(const std::string& name, const std::string& variant = "PLAIN",
                     const char* captured_output = nullptr);
  GlProgram(const GlProgram&) = delete;
  ~GlProgram() { glDeleteProgram(name_); }

  void Use() const { glUseProgram(name_); }
  GLint operator[](const char* uniform) const { return glGetUniformLocation(name_, uniform); }

 private:
  GLuint name_;
};

// Something to draw into, with a depth buffer.
class RenderTarget {
 public:
  // With samples it has no textures, and is only to be resolved into another.
  explicit RenderTarget(Extent size, int textures = 1, int samples = 0);

  // Also sets the viewport.
  void Bind() const;
  GLuint framebuffer() const { return *framebuffer_; }
  GLuint texture(size_t index = 0) const { return *textures_[index]; }
  Extent size() const { return size_; }

  // RGBA, from the top row.
  std::vector<uint8_t> Read() const;

 private:
  Extent size_;
  GlFramebuffer framebuffer_;
  GlRenderbuffer depth_;
  GlRenderbuffer samples_;
  std::vector<GlTexture> textures_;
};

int GlLimit(GLenum name);
std::string RendererName();

}  // namespace phalanx::viewer
