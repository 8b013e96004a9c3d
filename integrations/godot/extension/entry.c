// What Godot calls as it loads the extension.

#include "client.h"
#include "host.h"

Godot godot;

static void Initialize(void* user, GDExtensionInitializationLevel level) {
  (void)user;
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  RegisterClass(&kClientClass);
  RegisterClass(&kHostClass);
}

static void Deinitialize(void* user, GDExtensionInitializationLevel level) {
  (void)user;
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  UnregisterClass(&kHostClass);
  UnregisterClass(&kClientClass);
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
GDExtensionBool
phalanx_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                   GDExtensionInitialization* initialization) {
  bool found_all = true;
  godot.library = library;
#define LOAD(type, name)                                                \
  godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name); \
  found_all &= godot.name != NULL;
  GODOT_FUNCTIONS(LOAD)
#undef LOAD
  *initialization =
      (GDExtensionInitialization){.minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
                                  .initialize = Initialize,
                                  .deinitialize = Deinitialize};
  return found_all;
}
