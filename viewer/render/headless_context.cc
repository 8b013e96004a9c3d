#include "viewer/render/headless_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <vector>

namespace phalanx::viewer {
namespace {

// Mesa's own choice, and then each device, which is how other drivers offer theirs.
std::vector<EGLDisplay> HeadlessDisplays() {
  std::vector<EGLDisplay> displays = {
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)};
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 8> devices{};
  EGLint count = 0;
  if (query == nullptr || query(devices.size(), devices.data(), &count) == EGL_FALSE) count = 0;
  for (EGLint i = 0; i < count; ++i)
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  std::erase(displays, EGL_NO_DISPLAY);
  return displays;
}

}  // namespace

absl::StatusOr<std::unique_ptr<HeadlessContext>> HeadlessContext::Open() {
  for (EGLDisplay display : HeadlessDisplays()) {
    std::unique_ptr<HeadlessContext> context(new HeadlessContext(display));
    if (context->Start()) return context;
  }
  return IoFailure(
      "there is no OpenGL ES 3 here: EGL found no driver. On Debian, the packages libegl-mesa0 and "
      "libgl1-mesa-dri have one that needs no graphics card");
}

bool HeadlessContext::Start() {
  constexpr std::array<EGLint, 5> kWanted = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                             EGL_OPENGL_ES3_BIT, EGL_NONE};
  constexpr std::array<EGLint, 3> kVersion = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE ||
      eglChooseConfig(display_, kWanted.data(), &config, 1, &found) == EGL_FALSE || found == 0) {
    return false;
  }
  EGLContext context = eglCreateContext(display_, config, EGL_NO_CONTEXT, kVersion.data());
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

}  // namespace phalanx::viewer
